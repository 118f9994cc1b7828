#include "cli/command.h"

#include <fmt/core.h>

#include "cli/commands/batch_flags.h"
#include "cli/formats/wording.h"
#include "pipeline/edits/apply.h"
#include "support/collections.h"
#include "support/error.h"

namespace rehome {

Path Invocation::root() const {
  const std::string first = arguments_.operands.empty() ? "" : arguments_.operands.front();
  for (const std::string& path : {first, first.substr(0, first.rfind(':'))}) {
    if (isFile(path) || isFolder(path)) return findRootFor(path);
  }
  return findRootFor(".");
}

const Configuration& Invocation::configuration() {
  if (configuration_) return *configuration_;
  Configuration read = configure(root(), arguments_.flags);
  // A format from a file or a variable holds only for the commands that have it.
  if (!contains(command_.formats, read.format)) {
    if (arguments_.has("format")) {
      throw Error(
          fmt::format("{} has no {} format", command_.name, arguments_.flags.at("format").back()),
          "Leave out --format. suggest and check have every format.");
    }
    read.format = Format::Text;
  }
  read.settings.index.workers.yields = command_.isBackgroundWork;
  takeBatch(arguments_.batch, read.settings.llm);
  console_.setColour(read.colour);
  for (const std::string& warning : read.warnings) console_.warn(warning);
  return configuration_.emplace(std::move(read));
}

Session& Invocation::session() {
  if (session_) return *session_;
  Session& opened = session_.emplace(configuration().settings, console_.reporter());
  if (opened.index().foundNoDatabase() && !opened.catalogue().files().empty())
    console_.warn(std::string(kFlagsAreGuessed));
  return opened;
}

void Invocation::recover() const {
  if (const auto warning = recoverEdit(root())) console_.warn(*warning);
}

}  // namespace rehome
