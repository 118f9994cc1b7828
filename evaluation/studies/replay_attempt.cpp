#include "evaluation/studies/replay_attempt.h"

#include <fmt/core.h>

#include <optional>

#include <utility>
#include "pipeline/kinds/move/edit.h"
#include "pipeline/kinds/move/labels.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string firstErrorIn(const std::vector<const Unit*>& units, Index& index) {
  for (const Unit* unit : units) {
    const FactBase facts = index.factsOf({unit});
    if (facts.units().empty()) return "the parse of " + unit->file + " failed";
    const auto& errors = facts.units().front()->errors;
    if (!errors.empty())
      return fmt::format("{}:{}: {}", errors[0].file, errors[0].line, errors[0].message);
  }
  return "";
}

/// Nothing if the request can be replayed.
std::optional<ReplayedMove> whyLeftOut(const MoveRequest& request, std::size_t mostUnits,
                                       Index& index) {
  const auto units = unitsConcerned(request, index);
  if (mostUnits != 0 && units.size() > mostUnits)
    return ReplayedMove{.outcome = Replayed::TooLarge, .cause = counted(units.size(), "unit")};
  if (auto error = firstErrorIn(units, index); !error.empty())
    return ReplayedMove{.outcome = Replayed::Unclean, .cause = error};
  return std::nullopt;
}

/// The host's members that the commit takes from it and gives to the target.
std::vector<MemberOutline> membersMovedBy(const std::vector<WrittenFile>& committed,
                                          const CatalogueClass& host,
                                          const CatalogueClass& target) {
  std::vector<ClassOutline> classes;
  for (const WrittenFile& file : committed)
    append(classes, outlineOf(SourceText(file.text)).classes);
  const auto has = [&](const CatalogueClass& owner, const std::string& name) {
    return anyOf(classes, [&](const ClassOutline& one) {
      return lastName(one.name) == lastName(owner.name) &&
             anyOf(one.members, [&](const MemberOutline& member) { return member.name == name; });
    });
  };
  std::vector<MemberOutline> moved = host.outline->members;
  std::erase_if(moved, [&](const MemberOutline& member) {
    return has(host, member.name) || !has(target, member.name) ||
           target.member(member.name) != nullptr;
  });
  return moved;
}

struct Attempt {
  MoveRequest request;
  std::vector<std::string> flags;

  bool give(const std::string& flag, const std::string& value = "") {
    const std::string written = value.empty() ? flag : flag + " " + value;
    if (contains(flags, written) || flag == "--widen") return false;
    flags.push_back(written);
    MoveOptions& options = request.options;
    options.keepForwarder |= flag == "--keep-forwarder";
    options.assumeNonNull |= flag == "--assume-nonnull";
    options.withFields |= flag == "--with-field";
    if (flag == "--with-field") options.fields.push_back(value);
    if (flag == "--route") options.route = routeNamed(value);
    if (flag == "--map")
      options.mappings.push_back(
          {value.substr(0, value.find('=')), value.substr(value.find('=') + 1)});
    return true;
  }

  /// A mapping of the whole host waits for those of its members, and a forwarder for both.
  bool takeOffers(const std::vector<FlagOffer>& offers) {
    for (const bool isWhole : {false, true}) {
      bool taken = false;
      for (const FlagOffer& offer : offers) {
        if (offer.flag != "--keep-forwarder" && offer.value.starts_with("this=") == isWhole)
          taken |= give(offer.flag, offer.value);
      }
      if (taken) return true;
    }
    return false;
  }

  bool takeRemedy(const Refusals& refusals) {
    const auto names = [&](const char* flag) {
      return anyOf(refusals, [&](const Refusal& one) { return hasSubstring(one.remedy(), flag); });
    };
    return (names("--keep-forwarder") && give("--keep-forwarder")) ||
           (names("--route static") && give("--route", "static"));
  }
};

/// From all that the commit moves down to the method alone.
std::vector<Attempt> requestsFor(const OracleMove& move, const MoveRequest& single,
                                 const std::vector<WrittenFile>& committed, Session& session) {
  const FoundMethod& method = single.methods.front();
  if (method.host == nullptr) return {{single}};
  Attempt group{single};
  std::vector<std::string> fields;
  for (const MemberOutline& member : membersMovedBy(committed, *method.host, *single.target)) {
    if (!member.isMethod && !member.isStatic && move.withField) fields.push_back(member.name);
    if (!member.isMethod || member.isVirtual) continue;
    try {
      for (FoundMethod& other : findOverloads(session, qualify(method.symbol.scope, member.name))) {
        if (!anyOf(group.request.methods,
                   [&](const FoundMethod& one) { return one.symbol.id == other.symbol.id; }))
          group.request.methods.push_back(std::move(other));
      }
    } catch (const Error& error) {
      session.reporter().detail(error.what());  // Such as a member for another platform.
    }
  }
  std::vector<Attempt> attempts;
  if (!fields.empty()) attempts.push_back(group);
  for (const std::string& field : fields) attempts.front().give("--with-field", field);
  if (group.request.methods.size() > 1) attempts.push_back(group);
  attempts.push_back({single});
  return attempts;
}

class Replayer {
 public:
  Replayer(const OracleMove& move, Session& session)
      : move_(move), session_(session), index_(session.index()) {}

  const ReplayedMove& result() const { return result_; }

  /// With every offer first, then with none, and then with each remedy in turn.
  bool tries(const Attempt& plain) {
    Attempt offered = plain;
    while (offered.takeOffers(check(offered).second)) {
    }
    if (offered.flags != plain.flags && applies(offered)) return true;
    if (applies(plain)) return true;
    for (Attempt attempt :
         offered.flags != plain.flags ? std::vector{offered, plain} : std::vector{plain}) {
      if (auto refusals = check(attempt).first; !refusals.empty()) refusals_ = std::move(refusals);
      while (attempt.takeRemedy(refusals_)) {
        if (applies(attempt)) return true;
      }
    }
    return false;
  }

 private:
  /// From cached facts, which costs no thorough parse.
  std::pair<Refusals, std::vector<FlagOffer>> check(const Attempt& attempt) {
    const FactBase facts = index_.factsOf(unitsConcerned(attempt.request, index_));
    const MoveGroup group = checkMoves(attempt.request, facts, session_);
    result_.with = group.refusals().empty() ? group.takenAlong() : std::vector<std::string>();
    return {refusalsOf(group, attempt.request, facts, session_), group.offers()};
  }

  bool applies(const Attempt& attempt) {
    refusals_ = check(attempt).first;
    if (refusals_.empty()) {
      const auto units = unitsConcerned(attempt.request, index_);
      ProposedEdit edit = proposeMove(attempt.request, session_);
      refusals_ = edit.verifyOnly(units);
      if (refusals_.empty()) noteEdit(edit, attempt);
    }
    if (!refusals_.empty()) noteRefusals(attempt);
    return refusals_.empty();
  }

  void noteEdit(const ProposedEdit& edit, const Attempt& attempt) {
    std::vector<WrittenFile> files;
    files.reserve(edit.change().size());
    for (const ChangedFile& file : edit.change()) files.push_back({file.path, file.after.str()});
    std::vector<std::string> with = result_.with;
    for (const FoundMethod& other : std::span(attempt.request.methods).subspan(1))
      with.push_back(other.symbol.qualifiedName());
    const std::string oldFile(index_.sources().text(move_.definitionFile).bytes());
    result_ = {.outcome = Replayed::Applied,
               .flags = attempt.flags,
               .with = with,
               .restsOnWord = !edit.plan().assumptions.empty(),
               .ours = arrivalOf(move_, oldFile, files),
               .diff = diffOf(edit.change())};
  }

  /// The fewest obstacles that any attempt met are the ones that remain.
  void noteRefusals(const Attempt& attempt) {
    if (fewest_ != 0 && refusals_.size() >= fewest_) return;
    fewest_ = refusals_.size();
    const Refusal& first = refusals_.front();
    result_ = {.outcome = Replayed::Refused,
               .flags = attempt.flags,
               .cause = fmt::format("{}:{}: {}", first.file, first.line, first.cause())};
    for (const Refusal& refusal : refusals_) result_.codes.emplace_back(refusal.name());
    sortUnique(result_.codes);
    if (contains(result_.codes, "parse-errors")) result_.outcome = Replayed::Unclean;
  }

  const OracleMove& move_;
  Session& session_;
  Index& index_;
  Refusals refusals_;
  std::size_t fewest_ = 0;
  ReplayedMove result_;
};

}  // namespace

ReplayedMove attemptMove(const OracleMove& move, const std::vector<WrittenFile>& committed,
                         std::size_t mostUnits, Session& session) {
  Index& index = session.index();
  if (index.catalogue().file(move.definitionFile) == nullptr)
    return {.outcome = Replayed::Unavailable, .cause = "the parent's copy has no definition_file"};
  if (auto error = firstErrorIn(index.homesOf({move.definitionFile}), index); !error.empty())
    return {.outcome = Replayed::Unclean, .cause = error};
  const MoveRequest single =
      requestMove({fmt::format("{}:{}", move.definitionFile, move.definitionLine)}, move.target,
                  {.name = move.newName, .breakApi = true}, session);
  if (auto reason = whyLeftOut(single, mostUnits, index)) return *reason;
  Replayer replayer(move, session);
  for (const Attempt& attempt : requestsFor(move, single, committed, session)) {
    if (!whyLeftOut(attempt.request, mostUnits, index) && replayer.tries(attempt)) break;
  }
  return replayer.result();
}

}  // namespace rehome
