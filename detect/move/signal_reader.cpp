#include "detect/move/signal_reader.h"

#include <cmath>

#include "detect/acceptance.h"
#include "detect/move/idioms.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

// Smoothing: a share of the neighbours is computed as if there were two more.
constexpr double kPriorNeighbours = 2;
// Up to these sizes, size raises no doubt. They are logarithms, as the signals are.
constexpr double kShortMethod = 2.2;  // 8 statements.
constexpr double kTinyHost = 0.7;     // 2 methods that could move.
constexpr double kSmallHost = 1.4;    // 4 of them.
constexpr double kSmallTarget = 2.3;  // 9 methods.

double excessOver(double limit, double size) { return std::max(0.0, size - limit); }

std::size_t bytesOfHome(const MethodProfile& method, const Catalogue& catalogue) {
  return catalogue.bytesOf(method.host != nullptr ? method.host->files()
                                                  : std::vector{method.definition->file});
}

double weightOn(const CatalogueClass& known, const Usage& usage) {
  const MemberUsage* used = lookUp(usage.foreign, &known);
  return used != nullptr ? used->weight() : 0;
}

}  // namespace

SignalReader::SignalReader(const MethodProfile& method, const HostProfile& host, std::size_t rivals,
                           const ClassGraph& graph, const Evidence& evidence)
    : method_(method), host_(host), graph_(graph), evidence_(evidence) {
  const NameWords scope = wordsOf(lastName(method.symbol->scope));
  common_.set(Signal::Size, std::log1p(method.definition->statements));
  common_.set(Signal::IsFree, method.symbol->parent == 0);
  common_.set(Signal::NoCallers, method.callers.total == 0);
  common_.set(Signal::Rivals, std::log(rivals));
  common_.set(Signal::NamesHost, likenessOf(method.name, scope) > 0);
  // Its own name is among them.
  common_.set(Signal::NameFamily, std::log(std::max(host.names().familyOf(method.name), 1.0)));
  const bool isPublic = method.symbol->access == Access::Public && isHeader(method.symbol->file);
  common_.set(Signal::IsLong, excessOver(kShortMethod, common_[Signal::Size]));
  common_.set(Signal::HostIsLarge, excessOver(kSmallHost, common_[Signal::Rivals]));
  common_.set(Signal::PublicInLarge, isPublic ? excessOver(kTinyHost, common_[Signal::Rivals]) : 0);
  common_.set(Signal::EnviesByDesign, enviesByDesign(method));
  common_.set(Signal::IsStatic, method.host != nullptr && method.symbol->traits.isStatic);
  common_.set(Signal::IsInterface,
              method.symbol->access == Access::Public && isInstalled(method.symbol->file));
  common_.set(Signal::HostCalls, double(valueAt(method.callers.byClass, method.host)) /
                                     (double(method.callers.total) + 0.5));
  common_.set(Signal::NearestSibling, valueAt(method.resemblances, method.host).cosine);
  // A tiny class has no style or interface to protect yet.
  const double growth = growthOf(bytesOfHome(method, evidence.catalogue));
  for (const Signal habit :
       {Signal::HostIsLarge, Signal::PublicInLarge, Signal::IsInterface, Signal::NameFamily})
    common_.set(habit, growth * common_[habit]);
}

Signals SignalReader::read(const Target& target, const ClassProfile& profile) const {
  Signals signals = common_;
  readMembers(target, signals);
  readOwnState(target, signals);
  if (target.route.hasReceiver()) readReceiver(target.route, signals);
  readDependencies(*target.known, signals);
  readCallers(*target.known, signals);
  readClass(*target.known, profile, signals);
  readInnards(*target.known, signals);
  readIdioms(target, signals);
  return signals;
}

void SignalReader::readMembers(const Target& target, Signals& signals) const {
  constexpr double kThirdPartyWeight = 0.7;
  constexpr double kFewestForEnvy = 3;
  constexpr double kMostForEnvy = 10;
  const CatalogueClass& known = *target.known;
  const double theirs = weightOn(known, method_.usage);
  const double own = method_.usage.own.weight(target.route.field);
  double others = 0;
  double held = 0;
  for (const auto& [other, usage] : method_.usage.foreign) {
    if (other != &known) others += usage.weight();
    if (contains(graph_.heldBy(known), other)) held += usage.weight();
  }
  signals.set(Signal::TargetMembers, std::log1p(std::min(theirs, kMostForEnvy)));
  signals.set(Signal::HostMembers, std::log1p(own));
  signals.set(Signal::TargetShare,
              theirs / (std::max(theirs, kFewestForEnvy) + own + (kThirdPartyWeight * others)));
  signals.set(Signal::OnlyTarget, theirs >= 2 && own == 0 && others == held);
  signals.set(Signal::HeldMembers, std::log1p(held));

  const double reached = weightOn(known, method_.reached);
  if (reached == 0) return;
  double missing = 0;  // The state that it would not find in the target.
  for (const MemberUsage::Member& member : method_.reached.own.members) {
    const CatalogueClass* type =
        cataloguedClass(evidence_.symbol(member.id).type.classId, evidence_);
    const bool isThere = member.id == target.route.field || type == &known ||
                         graph_.declares(&known, member.name) ||
                         contains(graph_.heldBy(known), type);
    if (!isThere) missing += member.weight;
  }
  signals.set(Signal::ReachedShare, reached / (reached + missing + 1));
}

/// A class's public methods are there to be called. It is the use of its innards that is amiss.
void SignalReader::readInnards(const CatalogueClass& known, Signals& signals) const {
  // A name that so many functions mention, such as `size`, is no one's secret.
  constexpr std::size_t kMostMentions = 200;
  const MemberUsage* used = lookUp(method_.usage.foreign, &known);
  if (used == nullptr) return;
  double innards = 0;
  for (const MemberUsage::Member& member : used->members) {
    const auto& users = evidence_.catalogue.functionsMentioning(member.name);
    if (users.size() > kMostMentions) continue;
    double inside = 0;
    double outside = 0;
    for (const CatalogueFunction* user : users) {
      const CatalogueClass* owner = user->owner;
      if (owner == &known || (owner != nullptr && owner->derivesFrom(known))) {
        ++inside;
      } else if (user != method_.function && user->file->role == FileRole::Own &&
                 !graph_.declares(owner, member.name)) {
        ++outside;
      }
    }
    innards += member.weight * inside / (inside + (2 * outside) + 0.5);
  }
  signals.set(Signal::TargetInnards, std::log1p(innards));
}

void SignalReader::readIdioms(const Target& target, Signals& signals) const {
  signals.set(Signal::IsPrivatePair, isPrivatePair(method_, target));
  signals.set(Signal::IsVisit, isVisit(method_, target));
  signals.set(Signal::FillsTarget, fillsTarget(method_, target.route, evidence_));
  signals.set(Signal::TargetIsContainer, usesAsContainer(method_, *target.known));
  signals.set(Signal::TargetIsCStruct, isCStruct(*target.known));
}

void SignalReader::readOwnState(const Target& target, Signals& signals) const {
  double members = 0;
  double equivalents = 0;
  double ties = 0;
  for (const MemberUsage::Member& member : method_.usage.own.members) {
    if (member.id == target.route.field) continue;
    ++members;
    equivalents += double(graph_.declares(target.known, member.name));
    ties += std::sqrt(host_.neighboursUsing(member.id, method_.usage) / (host_.neighbours() + 1));
  }
  signals.set(Signal::TargetHasState, equivalents / std::max(members, 1.0));
  signals.set(Signal::HostTies, std::log1p(ties));
  const auto& named = method_.hostMembersInText;
  signals.set(Signal::HostInText,
              std::log1p(named.size() - std::size_t(contains(named, target.route.via))));
}

void SignalReader::readReceiver(const Route& route, Signals& signals) const {
  bool isFollowed = false;  // False for a pointer that is only indexed or passed on.
  double accesses = 0;
  double onTarget = 0;
  for (const Use& use : method_.definition->uses) {
    if (route.isReceiver(use, evidence_.facts)) {
      isFollowed |= use.role == Role::MemberAccess || use.role == Role::Dereference;
    } else if (use.objectClass != 0 && !evidence_.symbol(use.objectClass).traits.isSystem) {
      ++accesses;
    }
    onTarget += double(use.objectClass == route.type.classId);
  }
  const bool isParameter = route.kind == RouteKind::Parameter;
  signals.set(Signal::IsAtHand, true);
  signals.set(Signal::HasReceiver, isFollowed && signals[Signal::TargetMembers] > 0);
  signals.set(Signal::UseShare, std::min(1.0, onTarget / (accesses + 1)));
  signals.set(Signal::FirstParameter,
              isParameter && route.parameter == 0 && !method_.symbol->isInstanceMember());
  // With two parameters of the class, neither is the obvious `this`. Two fields of it suggest a
  // general-purpose class.
  const auto receivers =
      std::count_if(method_.receivers.begin(), method_.receivers.end(), [&](const Route& one) {
        return one.kind == route.kind && one.type.classId == route.type.classId;
      });
  signals.set(Signal::SeveralReceivers, receivers > 1);
}

void SignalReader::readDependencies(const CatalogueClass& known, Signals& signals) const {
  const Usage& usage = method_.usage;
  double unknown = 0;
  double rare = 0;
  for (const CatalogueClass* other : usage.dependencies) {
    if (graph_.knows(known, *other)) {
      rare += 1 / (host_.neighboursDependingOn(*other, usage) + 1);
    } else {
      ++unknown;
    }
  }
  signals.set(Signal::NewDependencies, std::log1p(unknown));
  signals.set(Signal::RareDependencies, std::log1p(rare));

  const double neighbours = host_.neighbours() + kPriorNeighbours;
  const double sharers = host_.neighboursDependingOn(known, usage);
  const double workers =
      usage.foreign.contains(&known) ? host_.neighboursWorkingOn(known, usage) : 0;
  signals.set(Signal::SoleDependency,
              contains(usage.dependencies, &known) && sharers == 0 && host_.neighbours() > 0);
  signals.set(Signal::SharerShare, sharers / neighbours);
  signals.set(Signal::HostHabit, workers / std::sqrt((workers + 1) * neighbours));

  if (const CatalogueClass* host = method_.host) {
    signals.set(Signal::HostKnowsTarget, graph_.knows(*host, known));
    signals.set(Signal::HostHoldsTarget, contains(graph_.heldBy(*host), &known));
    signals.set(Signal::TargetHoldsHost, contains(graph_.heldBy(known), host));
  } else if (method_.function != nullptr) {
    signals.set(Signal::HostKnowsTarget, method_.function->file->mentions(lastName(known.name)));
  }
}

void SignalReader::readCallers(const CatalogueClass& known, Signals& signals) const {
  double outside = 0.5;  // So that one caller is less sure than many.
  double inTarget = 0;
  double atHand = 0;
  for (const auto& [caller, count] : method_.callers.byClass) {
    if (caller != method_.host) outside += double(count);
    if (caller == method_.host || caller == nullptr) continue;
    if (caller == &known || caller->derivesFrom(known)) inTarget += double(count);
    if (caller == &known || contains(graph_.heldBy(*caller), &known)) atHand += double(count);
  }
  signals.set(Signal::OutsideCalls, inTarget / outside);
  signals.set(Signal::CallersHoldTarget, atHand / outside);
}

void SignalReader::readClass(const CatalogueClass& known, const ClassProfile& profile,
                             Signals& signals) const {
  constexpr double kOrdinaryUsers = 4;
  const Symbol& symbol = *method_.symbol;
  signals.set(Signal::NameFitsTarget, profile.memberNames.nearestTo(method_.name));
  signals.set(Signal::NameLikeTarget, likenessOf(method_.name, profile.name));
  signals.set(Signal::NearestMethod, valueAt(method_.resemblances, &known).cosine);

  signals.set(Signal::SameFolder, folderOf(symbol.file) == folderOf(known.file->path));
  signals.set(Signal::IsFileLocal, isCppSource(symbol.file) && known.file->path != symbol.file);
  if (const CatalogueFunction* function = method_.function) {
    signals.set(Signal::FileShare, valueAt(profile.functionsByFile, function->file) /
                                       double(function->file->outline.functions.size()));
  }

  const bool isDetail = profile.isImplementation ||
                        (method_.host != nullptr && isWithinScope(known.name, method_.host->name));
  signals.set(Signal::TargetIsHidden,
              isDetail && !isCppSource(symbol.file) && symbol.access == Access::Public);
  signals.set(Signal::TargetPopularity,
              std::log(std::max(1.0, double(profile.users) / kOrdinaryUsers)));
  signals.set(Signal::TargetIsLarge, excessOver(kSmallTarget, std::log1p(known.functions.size())));
  signals.set(Signal::TargetIsUtility, profile.isUtility);
  signals.set(Signal::TargetIsData, profile.isData);
  signals.set(Signal::TargetIsSettings, profile.isSettings);
  signals.set(Signal::TargetIsInterface, profile.isInterface);
  signals.set(Signal::TargetIsTemplate, known.outline->isTemplate);
  signals.set(Signal::TargetHasName, graph_.declares(&known, symbol.name));
}

}  // namespace rehome
