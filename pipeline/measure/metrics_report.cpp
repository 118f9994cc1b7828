#include "pipeline/measure/metrics_report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <tuple>

#include "pipeline/lookup/hosts.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool isMeasured(const CatalogueFile& file) {
  return file.role == FileRole::Own && !isCSource(file.path);
}

/// The classes, and the free functions, that have code in the files that count.
std::vector<GroupMetrics> groupsIn(const Catalogue& catalogue, const MetricsReader& reader,
                                   const std::function<bool(const CatalogueFile&)>& counts) {
  std::vector<GroupMetrics> groups;
  for (const CatalogueClass& known : catalogue.classes()) {
    const auto isIn = [&](const CatalogueFunction* function) { return counts(*function->file); };
    if (counts(*known.file) || anyOf(known.functions, isIn)) groups.push_back(reader.of(known));
  }
  for (const CatalogueFile& file : catalogue.files()) {
    if (counts(file)) groups.push_back(reader.ofFreeFunctions(file));
  }
  return groups;
}

bool hasNoCode(const GroupMetrics& group) { return !group.isClass && group.functions.empty(); }

auto figuresOf(const Metrics& one) {
  return std::tuple(one.size.functions, one.size.lines, one.size.complexity,
                    std::lround(one.size.volume), std::lround(one.cohesion.value_or(-1) * 1e6),
                    one.coupling);
}

/// Takes the group's former self out of `before`. An #if may give two classes one name, and a class
/// may change its file.
std::optional<Metrics> takeFormer(const GroupMetrics& group, const std::vector<GroupMetrics>& after,
                                  std::vector<GroupMetrics>& before) {
  const auto old = std::ranges::find_if(before, [&](const GroupMetrics& one) {
    const auto isStillThere = [&](const GroupMetrics& now) {
      return now.whole.name == one.whole.name && now.whole.file == one.whole.file;
    };
    return one.whole.name == group.whole.name &&
           (one.whole.file == group.whole.file || !anyOf(after, isStillThere));
  });
  if (old == before.end()) return std::nullopt;
  Metrics former = old->whole;
  before.erase(old);
  return former;
}

void rank(MetricsReport& report, const MetricsRequest& request) {
  const auto sort = [&](auto& rows, auto metricsOfRow) {
    std::ranges::stable_sort(rows, std::greater(), [&](const auto& row) {
      return report.order->badness(std::invoke(metricsOfRow, row));
    });
  };
  for (GroupMetrics& group : report.groups) {
    if (request.order != nullptr) sort(group.functions, std::identity());
    if (!request.ranksFunctions) continue;
    for (const Metrics& function : group.functions)
      report.functions.push_back({function, group.isClass ? group.whole.name : ""});
  }
  if (request.ranksFunctions) report.groups.clear();
  sort(report.groups, &GroupMetrics::whole);
  sort(report.functions, &RankedFunction::metrics);
  report.total = report.groups.size() + report.functions.size();
  if (request.limit == 0) return;
  std::size_t kept = 0;
  for (std::size_t rows = 0; rows < request.limit && kept < report.groups.size(); ++kept)
    rows += report.groups[kept].isClass || request.limitCountsFiles ? 1 : 0;
  keepFirst(report.groups, kept);
  keepFirst(report.functions, request.limit);
}

}  // namespace

std::span<const MetricsColumn> metricsColumns() {
  using Badness = std::optional<double>;
  static constexpr auto kColumns = std::to_array<MetricsColumn>({
      {"maintainability", "least maintainable",
       [](const Metrics& one) {
         return one.size.functions > 0 ? Badness(-one.size.maintainability()) : Badness();
       }},
      {"functions", "richest in functions",
       [](const Metrics& one) { return Badness(one.size.functions); }},
      {"lines", "longest", [](const Metrics& one) { return Badness(one.size.lines); }},
      {"complexity", "most complex",
       [](const Metrics& one) { return Badness(one.size.complexity); }},
      {"volume", "largest in volume", [](const Metrics& one) { return Badness(one.size.volume); }},
      {"cohesion", "least cohesive",
       [](const Metrics& one) { return one.cohesion ? Badness(-*one.cohesion) : Badness(); }},
      {"coupling", "most coupled", [](const Metrics& one) { return Badness(one.coupling); }},
  });
  return kColumns;
}

MetricsReport reportMetrics(Session& session, const MetricsRequest& request) {
  const std::vector<std::string>& scope = request.scope;
  const Catalogue& catalogue = session.catalogue();
  const MetricsReader reader(catalogue, session.index().graph(), session.index().sources());
  const std::vector<Host> hosts = selectHosts(session, scope);
  MetricsReport report{.groups = groupsIn(catalogue, reader, isMeasured),
                       .order = request.order != nullptr ? request.order : metricsColumns().data()};
  report.project = totalOf(report.groups);
  if (!scope.empty()) report.groups.clear();
  for (const Host& host : scope.empty() ? std::span<const Host>() : hosts) {
    report.groups.push_back(host.owner != nullptr ? reader.of(*host.owner)
                                                  : reader.ofFreeFunctions(*host.file));
  }
  std::erase_if(report.groups, hasNoCode);
  rank(report, request);
  return report;
}

std::vector<MetricsChange> metricsOf(const Change& change, Session& session) {
  const Index& index = session.index();
  Overlay overlay;
  for (const ChangedFile& file : change) overlay.texts[file.path] = file.after.str();
  const auto isChanged = [&](const CatalogueFile& file) {
    return overlay.texts.contains(file.path);
  };
  const Sources texts(index.root(), overlay);
  std::vector<CatalogueFile> files = index.catalogue().files();
  for (const ChangedFile& file : change) {
    if (file.isNew()) files.push_back({file.path});
  }
  std::ranges::sort(files, {}, &CatalogueFile::path);
  for (CatalogueFile& file : files) {
    if (isChanged(file)) file.outline = outlineOf(texts.text(file.path));
  }
  const Catalogue catalogue(std::move(files));

  // The graph only breaks ties between classes of one name, so the old one serves for both.
  auto before =
      groupsIn(index.catalogue(), {index.catalogue(), index.graph(), index.sources()}, isChanged);
  const auto groups = groupsIn(catalogue, {catalogue, index.graph(), texts}, isChanged);
  std::vector<MetricsChange> changes;
  for (const GroupMetrics& after : groups) {
    const auto old = takeFormer(after, groups, before);
    if (!old || figuresOf(*old) != figuresOf(after.whole))
      changes.push_back({old, after.whole, after.isClass});
  }
  // Those that gain or lose a function come before their callers.
  std::ranges::stable_partition(changes, [](const MetricsChange& one) {
    return !one.before || one.before->size.functions != one.after.size.functions;
  });
  return changes;
}

CodeSize projectSize(Session& session) {
  CodeSize size;
  for (const CatalogueFunction& function : session.catalogue().functions()) {
    if (isMeasured(*function.file))
      size += sizeOf(*function.outline, session.index().sources().text(function.file->path));
  }
  return size;
}

}  // namespace rehome
