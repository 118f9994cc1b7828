#include "static_checks/duplicate_constant/duplicate_constant.h"

#include <map>

#include "static_checks/extract/extract.h"
#include "static_checks/new_names.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

class ConstantPlacer {
 public:
  ConstantPlacer(DuplicateConstant& constant, const Evidence& evidence)
      : constant_(constant), uses_(constant.occurrences), evidence_(evidence) {}

  void place() {
    constant_.before = uses_.front().region().start();
    constant_.scope = first().enclosingNamespace;
    for (const Occurrence& use : uses_)
      constant_.scope =
          std::string(commonScope(constant_.scope, use.function().enclosingNamespace));
    if (allHave(&FunctionFacts::symbol) && placeInBlock()) return;
    if (allHave(&FunctionFacts::owner) && placeInClass()) return;
    if (!allHave(&FunctionFacts::file) || isHeader(first().file)) placeInHeader();
  }

 private:
  const FunctionFacts& first() const { return uses_.front().function(); }

  template <class Value>
  bool allHave(Value FunctionFacts::* field) const {
    return allOf(uses_,
                 [&](const Occurrence& one) { return one.function().*field == first().*field; });
  }

  /// True if it is used as an object, and not just for its value.
  bool needsStorage() const {
    return anyOf(uses_, [](const Occurrence& one) {
      return one.literal->isString() || one.literal->isBound;
    });
  }

  bool placeInBlock() {
    const FunctionBody& body = *uses_.front().body;
    const Span all{uses_.front().literal->span.begin, uses_.back().literal->span.end};
    const bool isInLambda = anyOf(uses_, [&](const Occurrence& one) {
      return rehome::isInLambda(body.function, one.literal->span.begin);
    });
    // A pointer to a string may outlive the call, and a lambda need not capture what is static.
    constant_.isStatic = uses_.front().literal->isString() || (isInLambda && needsStorage());
    const auto head = body.text.tokensIn({body.function.extent.begin, body.function.nameOffset});
    if ((contains(head, "constexpr") || contains(head, "consteval")) &&
        (constant_.isStatic || constant_.standard < 14))
      return false;
    const auto depthAt = [&](Offset offset) {
      return conditionalDepthAt(body.directives(), offset);
    };
    const std::vector<const Block*> blocks = body.blocksAt(all);
    for (const Block* block : std::vector(blocks.rbegin(), blocks.rend())) {
      // A jump must not pass a declaration, and an #if must not hide it.
      if (!block->isBraced || !block->span.contains(all) ||
          anyOf(block->statements,
                [](const Statement& one) { return one.kind == StatementKind::Label; }))
        continue;
      const Statement* statement = nullptr;
      for (auto next =
               std::ranges::upper_bound(block->statements, all.begin, {},
                                        [](const Statement& one) { return one.span.begin; });
           statement == nullptr && next != block->statements.begin();) {
        if (depthAt((--next)->span.begin) == depthAt(block->span.begin)) statement = &*next;
      }
      if (statement == nullptr || !body.text.startsLine(statement->span.begin) ||
          isGovernedByPragma(*statement, body))
        continue;
      constant_.home = ConstantHome::Block;
      constant_.before.offset = statement->span.begin;
      return true;
    }
    return false;
  }

  static bool isGovernedByPragma(const Statement& statement, const FunctionBody& body) {
    return anyOf(body.directives(), [&](const Directive& line) {
      return line.name() == "pragma" &&
             body.text.tokenAt(line.span().end).offset == statement.span.begin;
    });
  }

  /// Not if all uses lie in one source file, which can keep the constant out of the class's header.
  bool placeInClass() {
    const Symbol& owner = evidence_.symbol(first().owner);
    const bool isHidden = allHave(&FunctionFacts::file) && first().file != owner.file;
    const CatalogueFile* file = evidence_.catalogue.file(owner.file);
    if (isHidden || evidence_.facts.classFacts(owner.id) == nullptr || file == nullptr ||
        file->role != FileRole::Own || (needsStorage() && constant_.standard < 17))
      return false;
    constant_.home = ConstantHome::Class;
    constant_.owner = owner.id;
    return true;
  }

  void placeInHeader() {
    std::vector<std::string> headers;
    headers.reserve(2 * uses_.size());
    for (const Occurrence& use : uses_) headers.push_back(use.function().file);
    const std::size_t ownFiles = headers.size();
    for (const Occurrence& use : uses_)
      headers.push_back(evidence_.symbol(use.function().symbol).file);
    const std::string* header = findIf(headers, [&](const std::string& one) {
      const CatalogueFile* file = evidence_.catalogue.file(one);
      return isHeader(one) && file != nullptr && file->role == FileRole::Own &&
             evidence_.facts.file(one) != nullptr &&
             (!isInstalled(one) || contains(std::span(headers).first(ownFiles), one)) &&
             allOf(uses_, [&](const Occurrence& use) {
               return evidence_.graph.reaches(use.function().file, one);
             });
    });
    const auto* installed =
        findIf(uses_, [](const Occurrence& use) { return isInstalled(use.function().file); });
    constant_.home = header != nullptr ? ConstantHome::Header : ConstantHome::NewHeader;
    // A new header goes beside an installed user, which must be able to include it.
    const std::string& sibling = installed != nullptr ? installed->function().file : first().file;
    constant_.before.file = header != nullptr ? *header : sibling;
    if (constant_.name.empty()) return;
    if (auto refusal =
            whyHeaderCannotTake(constant_.name, header != nullptr ? *header : "", evidence_))
      constant_.refusals.push_back(std::move(*refusal));
  }

  DuplicateConstant& constant_;
  const std::vector<Occurrence>& uses_;
  const Evidence& evidence_;
};

void findOccurrences(const Smell& smell, DuplicateConstant& constant, const Evidence& evidence) {
  const Region& first = smell.sites.front();
  const KnownConstant* existing = constantWith(first, evidence);
  if (existing != nullptr && (smell.name.empty() || smell.name == existing->name))
    constant.existing = *existing;
  for (const Region& site : std::span(smell.sites).subspan(existing != nullptr ? 1 : 0)) {
    const bool isInLast = !constant.bodies.empty() && Region{constant.bodies.back().function.file,
                                                             constant.bodies.back().function.extent}
                                                          .contains(site.start());
    auto body = isInLast ? std::nullopt : bodyAt(site.start(), evidence);
    if (body) constant.bodies.push_back(std::move(*body));
    const Literal* literal =
        isInLast || body ? constant.bodies.back().literalAt(site.span.begin) : nullptr;
    if (literal != nullptr) {
      constant.occurrences.push_back({&constant.bodies.back(), literal});
    } else {
      constant.refusals.push_back(refusalAt(RefusalCode::Conditional, site.start(),
                                            evidence.sources,
                                            "not every configuration compiles this literal"));
    }
  }
}

}  // namespace

std::vector<KnownConstant> constantsIn(const std::string& file, const Evidence& evidence) {
  std::vector<KnownConstant> constants;
  const UnitFacts* unit = evidence.facts.unitOf(file);
  if (unit == nullptr) return constants;
  const SourceText& text = evidence.text(file);
  const auto directives = directivesOf(text);
  // Another configuration may give it another value.
  const auto isUnconditional = [&](Offset offset) {
    return conditionalDepthAt(directives, offset) == 0;
  };
  for (const VariableFacts& variable : unit->variables) {
    const Symbol& symbol = evidence.symbol(variable.symbol);
    if (variable.file != file || variable.literal.empty() || symbol.traits.isTemplate ||
        symbol.file != file || !isUnconditional(variable.nameOffset))
      continue;
    constants.push_back({.name = symbol.name,
                         .declaration = {file, symbol.offset},
                         .literal = {file, variable.literal},
                         .type = variable.type,
                         .isArray = variable.isArray,
                         .symbol = &symbol,
                         .scope = {variable.literal.end, text.size()}});
  }
  for (const BodyFacts& body : unit->bodies) {
    if (body.file != file) continue;
    std::map<Span, const Local*> byValue;
    for (const Local& local : body.locals) byValue.try_emplace(local.value, &local);
    for (const Literal& literal : body.literals) {
      if (literal.role != LiteralRole::Constant || !isUnconditional(literal.span.begin)) continue;
      const Local* local = valueAt(byValue, literal.span);
      if (local != nullptr && !local->type.isVolatile && local->type.isScalar &&
          !local->traits.isConfigured)
        constants.push_back({.name = local->name,
                             .declaration = {file, local->offset},
                             .literal = {file, literal.span},
                             .type = literal.converted,
                             .scope = {literal.span.end, local->scope.end}});
    }
  }
  return constants;
}

const KnownConstant* constantWith(const Region& literal, const Evidence& evidence) {
  using Constants = std::map<Span, KnownConstant>;
  const auto read = [&] {
    Constants byLiteral;
    for (const KnownConstant& one : constantsIn(literal.file, evidence))
      byLiteral.try_emplace(one.literal.span, one);
    return byLiteral;
  };
  return lookUp(evidence.facts.remembered<Constants>(evidence.facts.file(literal.file), read),
                literal.span);
}

bool canStandFor(const KnownConstant& constant, const Occurrence& occurrence,
                 const Evidence& evidence) {
  const Literal& literal = *occurrence.literal;
  const FunctionFacts& function = occurrence.function();
  const std::string& file = constant.declaration.file;
  const bool isVisible = function.file == file ? constant.scope.contains(literal.span.begin)
                                               : constant.symbol != nullptr && isHeader(file) &&
                                                     evidence.graph.reaches(function.file, file);
  // `const float k = 0.1;` differs from `0.1`, unless the literal is converted to float too.
  if (!isVisible || (constant.type != literal.converted && constant.type != literal.type))
    return false;
  if (constant.symbol == nullptr)
    return !isInLambda(function, literal.span.begin) && !literal.needsConstant;
  // A class's constant may have no definition to link against.
  const bool mayLackStorage = constant.symbol->parent != 0 && (literal.isBound || constant.isArray);
  return !mayLackStorage && !(literal.isBound && literal.isString() && !constant.isArray) &&
         canAccess(*constant.symbol, function.owner, function.owner, evidence.facts);
}

DuplicateConstant checkDuplicateConstant(const Smell& smell, const Evidence& evidence,
                                         const Units& units) {
  DuplicateConstant constant{.name = smell.name, .standard = kNewestStandard};
  findOccurrences(smell, constant, evidence);
  if (!constant.refusals.empty()) return constant;
  if (constant.existing) {
    constant.home = ConstantHome::Existing;
    return constant;
  }
  for (const FunctionBody& body : constant.bodies) {
    constant.standard = std::min(constant.standard, standardFor(body.function, evidence, units));
    auto refusal =
        smell.name.empty() ? std::nullopt : whyNameIsTaken(smell.name, body.function, evidence);
    if (refusal) constant.refusals.push_back(std::move(*refusal));
  }
  ConstantPlacer(constant, evidence).place();
  return constant;
}

}  // namespace rehome
