#include "impact/metrics.h"

#include <set>

#include "index/syntax/token_roles.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

using Names = std::set<std::string_view>;

/// The names that can only mean a member: unqualified and not hidden, or after `this->`.
Names namesOnThis(const CatalogueFunction& function, const SourceText& text) {
  Names names;
  Names locals;
  const FunctionOutline& outline = *function.outline;
  const std::size_t parameters = text.indexAt(outline.offset) + 1;
  const std::size_t body = text.partner(parameters);
  const std::size_t end = text.indexAt(outline.body.end);
  for (std::size_t i = parameters; i < end; ++i) {
    const Token& token = text[i];
    if (!token.isName() || token.inDirective) continue;
    if (const auto selector = selectorOf(text, i)) {
      if (isOneOf(*selector, {"this", lastName(function.owner->name)})) names.insert(token.text);
    } else if ((body != SourceText::kNone && i < body) || declaresLocalAt(text, i)) {
      locals.insert(token.text);
    } else if (!locals.contains(token.text)) {
      names.insert(token.text);
    }
  }
  return names;
}

/// The instance fields that each method uses, itself or through other methods of its class.
std::vector<Names> fieldsUsed(const std::vector<const CatalogueFunction*>& methods,
                              const std::vector<Names>& names, const CatalogueClass& owner) {
  std::multimap<std::string_view, std::size_t> byName;
  for (std::size_t i = 0; i < methods.size(); ++i) byName.emplace(methods[i]->outline->name, i);
  Names fields;
  for (const MemberOutline& member : owner.outline->members) {
    if (!member.isMethod && !member.isStatic) fields.insert(member.name);
  }
  std::vector<Names> used(methods.size());
  for (std::size_t start = 0; start < methods.size(); ++start) {
    std::vector<std::size_t> reached{start};
    std::vector<bool> seen(methods.size());
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const std::string_view name : names[reached[next]]) {
        if (fields.contains(name)) used[start].insert(name);
        for (auto [callee, end] = byName.equal_range(name); callee != end; ++callee) {
          if (!seen[callee->second]) reached.push_back(callee->second);
          seen[callee->second] = true;
        }
      }
    }
  }
  return used;
}

/// Constructors and destructors touch every field, and static methods none.
bool countsForCohesion(const CatalogueFunction& method) {
  const MemberOutline* declared = method.owner->member(method.outline->name);
  return method.outline->name != lastName(method.owner->name) && declared != nullptr &&
         !declared->isStatic;
}

/// Tight class cohesion: the share of pairs of methods that have a field in common.
void addCohesion(const std::vector<const CatalogueFunction*>& methods,
                 const std::vector<Names>& fields, GroupMetrics& group) {
  std::vector<std::size_t> counted;
  for (std::size_t i = 0; i < methods.size(); ++i) {
    if (countsForCohesion(*methods[i])) counted.push_back(i);
  }
  if (counted.size() < 2) return;
  double sum = 0;
  for (const std::size_t one : counted) {
    const auto partners = std::ranges::count_if(counted, [&](std::size_t other) {
      return other != one && anyOf(fields[one], [&](std::string_view name) {
               return fields[other].contains(name);
             });
    });
    sum += group.functions[one].cohesion.emplace(double(partners) / double(counted.size() - 1));
  }
  group.whole.cohesion = sum / double(counted.size());
}

double countOfOthers(Classes classes, const CatalogueClass* owner) {
  sortUnique(classes);
  std::erase(classes, nullptr);
  std::erase(classes, owner);
  return double(classes.size());
}

}  // namespace

GroupMetrics MetricsReader::of(const CatalogueClass& known) const {
  GroupMetrics group = measure(known.functions, &known);
  group.whole.name = known.name;
  group.whole.file = known.file->path;
  group.whole.line = known.outline->line;
  return group;
}

GroupMetrics MetricsReader::ofFreeFunctions(const CatalogueFile& file) const {
  std::vector<const CatalogueFunction*> functions;
  for (const FunctionOutline& outline : file.outline.functions) {
    const CatalogueFunction* function = catalogue_.functionAt(file.path, outline.offset);
    if (function->owner == nullptr) functions.push_back(function);
  }
  GroupMetrics group = measure(functions, nullptr);
  group.whole.name = group.whole.file = file.path;
  group.whole.line = 1;
  group.isClass = false;
  return group;
}

GroupMetrics MetricsReader::measure(const std::vector<const CatalogueFunction*>& functions,
                                    const CatalogueClass* owner) const {
  GroupMetrics group;
  std::vector<Names> names;
  Classes all;
  for (const CatalogueFunction* function : functions) {
    const CatalogueFile& file = *function->file;
    const SourceText& text = sources_.text(file.path);
    Classes needed;
    for (const Mention& mention : function->outline->mentions)
      needed.push_back(classes_.resolve(file.outline.identifiers[mention.identifier], file));
    names.push_back(owner != nullptr ? namesOnThis(*function, text) : Names());
    for (const std::string_view name : names.back()) {
      const MemberOutline* field = owner->member(name);
      if (field != nullptr && !field->isMethod)
        addClassesIn(field->declaration, *owner->file, needed);
    }
    group.functions.push_back({function->name, file.path, function->outline->line,
                               sizeOf(*function->outline, text), std::nullopt,
                               countOfOthers(needed, owner)});
    group.whole.size += group.functions.back().size;
    append(all, needed);
  }
  if (owner != nullptr) {
    append(all, owner->bases);
    for (const MemberOutline& member : owner->outline->members)
      addClassesIn(member.declaration, *owner->file, all);
    addCohesion(functions, fieldsUsed(functions, names, *owner), group);
  }
  group.whole.coupling = countOfOthers(std::move(all), owner);
  return group;
}

void MetricsReader::addClassesIn(std::string_view declaration, const CatalogueFile& file,
                                 Classes& found) const {
  for (const Token& token : lex(declaration)) found.push_back(classes_.resolve(token.text, file));
}

Metrics totalOf(const std::vector<GroupMetrics>& groups) {
  Metrics total;
  double classes = 0;
  double withCohesion = 0;
  double cohesion = 0;
  for (const GroupMetrics& group : groups) {
    total.size += group.whole.size;
    if (!group.isClass) continue;
    ++classes;
    total.coupling += group.whole.coupling;
    withCohesion += double(group.whole.cohesion.has_value());
    cohesion += group.whole.cohesion.value_or(0);
  }
  total.coupling /= std::max(classes, 1.0);
  if (withCohesion > 0) total.cohesion = cohesion / withCohesion;
  return total;
}

}  // namespace rehome
