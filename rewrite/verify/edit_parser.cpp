#include "rewrite/verify/edit_parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "index/cache/parse_cache.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

struct StopParsing {};

std::string meaningsQuestion(const ThoroughRequest& request) {
  return request.errorsOnly ? "errors" : "meanings";
}

/// Files that the unit does not read make no difference to its facts.
std::string factsQuestion(const ThoroughRequest& request, const Meanings& unit) {
  std::string question = "facts";
  for (const std::string& file : unit.files) {
    if (contains(request.describedFiles, file))
      question += (contains(request.filesWithBodies, file) ? "\nwith bodies " : "\nof ") + file;
  }
  return question;
}

std::optional<ThoroughParse> recallParse(const ThoroughRequest& request, bool needsFacts,
                                         ParseCache& cache) {
  auto meanings =
      decode<Meanings>(cache.find(*request.unit, meaningsQuestion(request)).value_or(""));
  if (!meanings) return std::nullopt;
  auto facts =
      needsFacts
          ? decodeFacts(cache.find(*request.unit, factsQuestion(request, *meanings)).value_or(""))
          : UnitFacts();
  if (!facts) return std::nullopt;
  return ThoroughParse{std::move(*meanings), std::move(*facts)};
}

/// An error may come from a header that is missing only for now.
void keepParse(const ThoroughRequest& request, const ThoroughParse& parse, ParseCache& cache) {
  if (!parse.meanings.errors.empty()) return;
  cache.keep(*request.unit, meaningsQuestion(request), parse.inputs, encode(parse.meanings));
  if (!request.describedFiles.empty())
    cache.keep(*request.unit, factsQuestion(request, parse.meanings), parse.inputs,
               encode(parse.facts));
}

ThoroughParse parseIn(const JobResult& result, const Unit& unit) {
  if (auto parsed = decode<ThoroughParse>(result.bytes)) return std::move(*parsed);
  throw Error(fmt::format("cannot check the edit: the parse of {} {}", unit.file, result.failure),
              result.exceeded == Exceeded::Nothing
                  ? "Nothing was written. Check that file's flags in the compilation database."
                  : "Nothing was written. Raise --parse-timeout or --parse-memory.");
}

}  // namespace

EditParser::Texts EditParser::overlayOf(const Change& change) const {
  Texts texts = index_.sources().overlay().texts;
  for (const ChangedFile& file : change) texts[file.path] = file.after.str();
  return texts;
}

void EditParser::parse(std::string_view task, const std::vector<ThoroughRequest>& requests,
                       const Change& change, const Done& done) try {
  const Texts overlay = overlayOf(change);
  ParseCache cache(index_.store(), index_.sources(), index_.catalogue(), index_.graph(), overlay);
  const Reporter& reporter = index_.reporter();
  reporter.progress(task, 0, requests.size());

  std::map<std::size_t, ThoroughParse> waiting;
  std::size_t delivered = 0;
  const auto deliver = [&](std::size_t request, ThoroughParse parse, std::string_view remark) {
    reporter.detail(fmt::format("{} {}", task, requests[request].unit->file));
    if (!remark.empty()) reporter.detail(std::string(remark));
    waiting.emplace(request, std::move(parse));
    while (auto next = waiting.extract(delivered)) {
      if (done(delivered++, std::move(next.mapped())) == Next::Stop) throw StopParsing();
      reporter.progress(task, delivered, requests.size());
    }
  };
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    // Of a changed text, facts are read only for the edit that may come next.
    const bool needsFacts = change.empty() && !requests[i].describedFiles.empty();
    auto known =
        shortcuts_ == Shortcuts::On ? recallParse(requests[i], needsFacts, cache) : std::nullopt;
    if (known) {
      deliver(i, std::move(*known), "  from the cache");
    } else {
      missing.push_back(i);
    }
  }
  const auto work = [&](std::size_t job) {
    return encode(parseThoroughly(requests[missing[job]], index_.root(), overlay));
  };
  runInWorkers(missing.size(), index_.options().workers, work,
               [&](std::size_t job, const JobResult& result) {
                 const ThoroughRequest& request = requests[missing[job]];
                 ThoroughParse parse = parseIn(result, *request.unit);
                 if (shortcuts_ == Shortcuts::On) keepParse(request, parse, cache);
                 deliver(missing[job], std::move(parse), "");
               });
} catch (const StopParsing&) {
  index_.reporter().progress(task, requests.size(), requests.size());
}

std::vector<Preprocessed> EditParser::preprocess(const std::vector<const Unit*>& units,
                                                 const PreprocessRequest& model,
                                                 const Change& change) {
  constexpr std::string_view kTask = "Preprocessing";
  const Texts overlay = overlayOf(change);
  ParseCache cache(index_.store(), index_.sources(), index_.catalogue(), index_.graph(), overlay);
  const std::string question =
      fmt::format("tokens\n{}\n{}", join(model.names, " "), join(model.macroNames, " "));
  std::vector<Preprocessed> results(units.size());
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (auto known = decode<Preprocessed>(cache.find(*units[i], question).value_or(""))) {
      results[i] = std::move(*known);
    } else {
      missing.push_back(i);
    }
  }
  const auto work = [&](std::size_t job) {
    PreprocessRequest request = model;
    request.unit = units[missing[job]];
    return encode(rehome::preprocess(request, index_.root(), overlay));
  };
  std::size_t finished = 0;
  runInWorkers(missing.size(), index_.options().workers, work,
               [&](std::size_t job, const JobResult& result) {
                 index_.reporter().progress(kTask, ++finished, missing.size());
                 auto found = decode<PreprocessResult>(result.bytes);
                 if (!found || !found->preprocessed.isReliable) return;
                 cache.keep(*units[missing[job]], question, found->inputs,
                            encode(found->preprocessed));
                 results[missing[job]] = std::move(found->preprocessed);
               });
  return results;
}

}  // namespace rehome
