#include <fmt/core.h>

#include <utility>
#include "index/syntax/capture_list.h"
#include "index/syntax/directives.h"
#include "index/syntax/macros.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/macro_variants.h"
#include "static_checks/surroundings/self_description.h"
#include "support/collections.h"

namespace rehome {
namespace {

class BodyCheck {
 public:
  BodyCheck(const Move& move, const FunctionFacts& part, const Evidence& evidence,
            MoveVerdict& verdict)
      : move_(move),
        part_(part),
        evidence_(evidence),
        verdict_(verdict),
        text_(evidence.text(part.file)) {}

  void run() {
    checkDirectives();
    for (const Use& use : part_.uses) checkUse(use);
    for (const Span lambda : part_.lambdas) checkLambda(lambda);
  }

 private:
  void refuse(RefusalCode code, Offset offset, std::string subject) {
    verdict_.refuse(code, part_.file, text_.lineOf(offset), std::move(subject));
  }

  bool isRewritten(const Use& use) const {
    return move_.receiverAt(use) != nullptr || move_.equivalentOf(use) != nullptr ||
           use.isOnThis() || use.subject == Subject::This;
  }

  void checkDirectives() {
    const auto directives = directivesOf(text_);
    const int depth = conditionalDepthAt(directives, part_.extent.begin);
    for (const Directive& line : directives) {
      if (!part_.extent.contains(line.span().begin)) continue;
      const bool conditional = line.opens() || line.continues() || line.closes();
      const bool escapes = line.depth < depth || (line.continues() && line.depth == depth);
      if (!part_.body.contains(line.span()) || (conditional ? escapes : line.name() != "pragma")) {
        refuse(RefusalCode::Directive, line.span().begin, fmt::format("#{}", line.name()));
      }
    }
    if (conditionalDepthAt(directives, part_.extent.end) != depth)
      refuse(RefusalCode::Directive, part_.extent.end, "#if");
    // A declaration under an #if would leave it, unless the host or the target is under it too.
    const Symbol& target = *move_.asked.target;
    const int hostDepth = move_.asked.host->file == part_.file
                              ? conditionalDepthAt(directives, move_.asked.host->offset)
                              : 0;
    const int targetDepth =
        target.file == part_.file ? conditionalDepthAt(directives, target.offset) : 0;
    if (&part_ == move_.found.declaration && depth > std::max(hostDepth, targetDepth)) {
      refuse(RefusalCode::Directive, part_.nameOffset, "an #if that the target is not under");
    }
  }

  void checkUse(const Use& use) {
    if (!isRewritten(use) || move_.isDropped(use.name.begin)) return;
    const auto macros = macrosAround(part_.file, use.name.begin, evidence_.facts);
    if (use.traits.inMacroBody) {
      return refuse(
          RefusalCode::InMacro, use.name.begin,
          std::string(
              text_.tokenAt(macros.empty() ? use.name.begin : macros.back()->span.begin).text));
    }
    for (const MacroUse* macro : macros) {
      const std::string name(text_.tokenAt(macro->span.begin).text);
      if (!isDiagnosticMacro(name) &&
          (macro->stringifies ||
           anyVariantStringifies(name, evidence_.catalogue, evidence_.sources)))
        refuse(RefusalCode::InMacro, use.name.begin, name);
    }
  }

  /// A lambda that copied the receiver would capture `this`, and so share it.
  void checkLambda(Span lambda) {
    const bool usesReceiver = anyOf(part_.uses, [&](const Use& use) {
      return lambda.contains(use.name) && use.subject == Subject::Parameter &&
             move_.decided.route.isReceiver(use, evidence_.facts);
    });
    if (!usesReceiver || move_.decided.route.type.isPointerLike() ||
        !move_.decided.route.tail.empty())
      return;
    if (capturesCopyOf(text_, text_.indexAt(lambda.begin), move_.decided.route.via))
      refuse(RefusalCode::Capture, lambda.begin, move_.decided.route.via);
  }

  const Move& move_;
  const FunctionFacts& part_;
  const Evidence& evidence_;
  MoveVerdict& verdict_;
  const SourceText& text_;
};

/// A static function in a header has separate state in each unit, but a member has one copy.
void checkPerFileState(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const FunctionFacts& definition = *move.found.definition;
  if (!move.asked.method->traits.isInternal || isCppSource(definition.file)) return;
  if (definition.traits.hasLocalStatic)
    verdict.refuse(RefusalCode::PerFileState, definition.file, definition.line,
                   "copy of the local statics");
  for (const Use& use : definition.uses) {
    const Symbol& used = evidence.symbol(use.symbol);
    if (used.kind == SymbolKind::Variable && used.traits.isInternal && !used.traits.isConst) {
      verdict.refuse(RefusalCode::PerFileState, used.file, used.line, used.name);
    }
  }
}

}  // namespace

void checkSelfDescription(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  for (const FunctionFacts* part : move.parts()) {
    for (const Refusal& refusal : selfDescriptionsIn(*part, evidence))
      addOnce(verdict.refusals, refusal);
  }
}

void checkBody(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  for (const FunctionFacts* part : move.parts()) BodyCheck(move, *part, evidence, verdict).run();
  checkPerFileState(move, evidence, verdict);
}

}  // namespace rehome
