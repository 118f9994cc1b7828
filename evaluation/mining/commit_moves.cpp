#include "evaluation/mining/commit_moves.h"

#include <optional>
#include <tuple>

#include <algorithm>
#include <map>
#include <utility>
#include "evaluation/mining/body_matching.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The same class in the other revision, even if its file or its namespace changed.
const CatalogueClass* counterpartOf(const CatalogueClass& known, const Catalogue& own,
                                    const Catalogue& other) {
  auto candidates = other.classesNamed("::" + known.name);
  if (candidates.empty()) {
    candidates = other.classesNamed(lastName(known.name));
    std::erase_if(candidates, [&](const CatalogueClass* one) {
      return !own.classesNamed("::" + one->name).empty();
    });
  }
  const auto* inPlace =
      findIf(candidates, [&](const auto* one) { return one->file->path == known.file->path; });
  return inPlace != nullptr ? *inPlace : candidates.size() == 1 ? candidates.front() : nullptr;
}

bool areKin(const CatalogueClass* a, const CatalogueClass* b) {
  return a != nullptr && b != nullptr && (a == b || a->derivesFrom(*b) || b->derivesFrom(*a));
}

/// One statement that returns or sets a name, or hands the parameters on to another function.
bool isAccessorOrForwarder(const WrittenFunction& function) {
  const auto body = function.body;
  const auto isPlain = [](const Token& token) {
    return token.kind != TokenKind::Punctuation ||
           isOneOf(token.text, {".", "->", "::", "*", "&", "=", "(", ")", ",", ";"});
  };
  const auto passes = [&](std::size_t i) { return body[i] == "(" && body[i + 1] != ")"; };
  std::size_t calls = 0;
  for (std::size_t i = 0; i + 1 < body.size(); ++i) calls += std::size_t(passes(i));
  return std::count(body.begin(), body.end(), ";") <= 1 && calls <= 1 && allOf(body, isPlain);
}

/// True if the class is the type of something here, and does not only qualify one.
bool hasType(std::span<const Token> tokens, const CatalogueClass& known) {
  return std::adjacent_find(tokens.begin(), tokens.end(), [&](const Token& one, const Token& next) {
           return one == lastName(known.name) && next != "::";
         }) != tokens.end();
}

std::uint32_t methodsOf(const CatalogueClass& host) {
  return std::count_if(host.outline->members.begin(), host.outline->members.end(),
                       [&](const MemberOutline& member) {
                         return member.isMethod && member.name != lastName(host.name);
                       });
}

/// The parts of a project that some matches concern, before and after their commit.
class Surroundings {
 public:
  Surroundings(const Commit& commit, const std::vector<FileChange>& changes,
               const std::vector<MatchedBodies>& matches, Revisions& revisions) {
    const auto oldTree = revisions.repository().files(commit.parents.front());
    const auto newTree = revisions.repository().files(commit.id);
    std::vector<std::string> oldFiles;
    std::vector<std::string> newFiles;
    for (const MatchedBodies& match : matches) {
      oldFiles.push_back(match.before.path);
      newFiles.push_back(match.after.path);
    }
    std::vector<std::string> paths = revisions.closureOf(oldFiles, oldTree);
    append(paths, revisions.closureOf(newFiles, newTree));
    for (const FileChange& change : changes) paths.push_back(change.path);
    sortUnique(paths);
    before_ = revisions.catalogueOf(paths, oldTree);
    after_ = revisions.catalogueOf(paths, newTree);
  }

  /// Nothing if the match is another refactoring.
  std::optional<OracleMove> moveOf(const MatchedBodies& match) const {
    const auto* old = before_->functionAt(match.before.path, match.before.outline->offset);
    const auto* moved = after_->functionAt(match.after.path, match.after.outline->offset);
    if (old->file->role != FileRole::Own || moved->file->role != FileRole::Own) return std::nullopt;
    const CatalogueClass* host = old->owner;
    const CatalogueClass* hostAfter =
        host != nullptr ? counterpartOf(*host, *before_, *after_) : nullptr;
    const CatalogueClass* target =
        moved->owner != nullptr ? counterpartOf(*moved->owner, *after_, *before_) : nullptr;
    // A host that vanishes is renamed or inlined.
    if (host != nullptr && hostAfter == nullptr) return std::nullopt;
    if (target != nullptr && target->file->role != FileRole::Own) return std::nullopt;
    if (target == nullptr && !mayBeReshaping(*old, *moved)) return std::nullopt;
    if (areKin(host, target) || areKin(hostAfter, moved->owner)) return std::nullopt;
    const std::string& name = old->outline->name;
    const std::string& newName = moved->outline->name;
    if (isTied(name, host) || isTied(newName, moved->owner)) return std::nullopt;

    const MemberOutline* declared = host != nullptr ? host->member(name) : nullptr;
    const bool isInstance = declared != nullptr && !declared->isStatic;
    const auto holdsTarget = [&](const MemberOutline& member) {
      return target != nullptr && !member.isMethod && hasType(lex(member.declaration), *target);
    };
    const auto wentAlong = [&](const MemberOutline& member) {
      return !member.isMethod && contains(match.before.body, member.name) &&
             hostAfter->member(member.name) == nullptr &&
             (target == nullptr || target->member(member.name) == nullptr) &&
             moved->owner != nullptr && moved->owner->member(member.name) != nullptr;
    };
    const std::string scope(scopeOf(moved->name));
    return OracleMove{.method = old->name,
                      .newName = newName,
                      .host = std::string(scopeOf(old->name)),
                      .target = target != nullptr ? target->name
                                : scope.empty()   ? "::"
                                                  : scope,
                      .kind = host == nullptr ? "free"
                              : isInstance    ? "instance"
                                              : "static",
                      .via = target != nullptr && hasType(match.before.parameters, *target)
                                 ? "parameter"
                             : isInstance && anyOf(host->outline->members, holdsTarget) ? "field"
                                                                                        : "other",
                      .hostFile = host != nullptr ? host->file->path : old->file->path,
                      .definitionFile = old->file->path,
                      .definitionLine = old->outline->line,
                      .targetFile = target != nullptr         ? target->file->path
                                    : moved->owner != nullptr ? moved->owner->file->path
                                                              : moved->file->path,
                      .hostMethods = host != nullptr ? methodsOf(*host) : 0,
                      .withField = host != nullptr && anyOf(host->outline->members, wentAlong),
                      .targetKind = std::string(target != nullptr         ? kToClass
                                                : moved->owner != nullptr ? kToNewClass
                                                                          : kToNamespace)};
  }

 private:
  /// For a move whose target is no class of the parent. A function has no owner too if its
  /// class is ambiguous.
  bool mayBeReshaping(const CatalogueFunction& old, const CatalogueFunction& moved) const {
    if (moved.owner != nullptr) return old.owner != nullptr;
    const auto isNamespace = [](const CatalogueFunction& function, const Catalogue& catalogue) {
      return catalogue.classesNamed(lastName(function.outline->scope)).empty();
    };
    return isNamespace(moved, *after_) && (old.owner != nullptr || isNamespace(old, *before_));
  }

  /// Constructors, operators and virtual methods, and what is no function but a macro.
  static bool isTied(const std::string& name, const CatalogueClass* owner) {
    if (name == "operator" || looksLikeMacro(name)) return true;
    return owner != nullptr && (name == lastName(owner->name) || owner->member(name) == nullptr ||
                                owner->hasVirtual(name));
  }

  std::unique_ptr<Catalogue> before_;
  std::unique_ptr<Catalogue> after_;
};

}  // namespace

std::vector<OracleMove> movesIn(const Commit& commit, const std::vector<std::string>& targetKinds,
                                Revisions& revisions) {
  revisions.trim();
  auto changes = revisions.repository().changes(commit.parents.front(), commit.id);
  std::erase_if(changes,
                [&](const FileChange& change) { return !revisions.isOwnCode(change.path); });
  auto matches = matchBodies(changes, revisions);
  // The target's body gains a declaration, so one of the changed files defined it before.
  const auto wasThere = [&](const WrittenFunction& moved) {
    return anyOf(changes, [&](const FileChange& change) {
      return anyOf(revisions.version(change.before).outline().classes, [&](const auto& known) {
        return lastName(known.name) == lastName(moved.outline->scope);
      });
    });
  };
  const bool wantsOnlyClasses =
      allOf(targetKinds, [](const std::string& kind) { return kind == kToClass; });
  std::erase_if(matches, [&](const MatchedBodies& match) {
    // Accessors go along into a new class, but are no move by themselves.
    return wasThere(match.after) ? isAccessorOrForwarder(match.before) : wantsOnlyClasses;
  });
  if (matches.empty()) return {};

  const Surroundings surroundings(commit, changes, matches, revisions);
  std::vector<OracleMove> moves;
  for (const MatchedBodies& match : matches) {
    auto move = surroundings.moveOf(match);
    if (!move || !contains(targetKinds, move->targetKind) ||
        (move->targetKind == kToClass && !wasThere(match.after)) ||
        (move->targetKind == kToNamespace && isAccessorOrForwarder(match.before)))
      continue;
    move->commit = commit.id;
    move->parent = commit.parents.front();
    move->date = commit.date;
    moves.push_back(std::move(*move));
  }
  // One method is no extracted class.
  std::map<std::pair<std::string, std::string>, std::size_t> sizes;
  for (const OracleMove& move : moves) ++sizes[{move.host, move.target}];
  std::erase_if(moves, [&](const OracleMove& move) {
    return move.targetKind == kToNewClass && sizes[{move.host, move.target}] < 2;
  });
  std::sort(moves.begin(), moves.end(), [](const OracleMove& a, const OracleMove& b) {
    return std::tie(a.definitionFile, a.definitionLine) <
           std::tie(b.definitionFile, b.definitionLine);
  });
  return moves;
}

}  // namespace rehome
