#include "static_checks/refusal.h"

#include <array>
#include <utility>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

struct Wording {
  RefusalCode code;
  std::string_view name;
  Severity severity;
  std::string_view cause;
  std::string_view remedy;
};

constexpr std::array kWordings{
    Wording{RefusalCode::SpecialMember, "special-member", Severity::Impossible,
            "{} is a constructor, a destructor or an operator, which the language calls without "
            "naming it",
            "Extract its body into a method, and move that."},
    Wording{RefusalCode::Virtual, "virtual", Severity::Impossible,
            "{} is virtual, so its class decides which body runs",
            "Extract its body into a non-virtual method, and move that."},
    Wording{RefusalCode::NotEditable, "not-editable", Severity::Impossible,
            "{}, which rehome does not edit", "Choose code that the project owns."},
    Wording{RefusalCode::SameClass, "same-class", Severity::Impossible,
            "the method is already in {}", "Choose another target."},
    Wording{RefusalCode::SharedWithC, "shared-with-c", Severity::Impossible,
            "{} is also compiled as C, or has C linkage",
            "Keep it a free function, or choose a class that only C++ sees."},
    Wording{RefusalCode::Template, "template", Severity::Manual, "{}",
            "Move it by hand, or make it a free function template."},
    Wording{RefusalCode::NoDefinition, "no-definition", Severity::Manual,
            "{} has no single definition that is parsed outside a macro",
            "If the compilation database lacks its source file, add that. If it is deleted or a "
            "macro writes it, move it by hand."},
    Wording{RefusalCode::Signature, "signature", Severity::Manual, "the signature {}",
            "Change the signature first, or move it by hand."},
    Wording{RefusalCode::Attribute, "attribute", Severity::Manual, "the function has {}",
            "Make this edit by hand."},
    Wording{RefusalCode::ParseErrors, "parse-errors", Severity::Manual,
            "the code does not parse: {}",
            "Give the build's flags with -p, and build once to generate its headers."},
    Wording{RefusalCode::Unreadable, "unreadable", Severity::Manual,
            "{} cannot be read, and may use what the edit changes",
            "Make it readable, or exclude it in .rehome.toml."},
    Wording{RefusalCode::NoRoute, "no-route", Severity::Manual, "{}",
            "Leave out --route, --via and --receiver to let rehome choose."},
    Wording{RefusalCode::ByValue, "by-value", Severity::Manual,
            "`{}` is a copy, and as `this` it would be the caller's own object",
            "Take it by const reference first."},
    Wording{RefusalCode::MayBeNull, "may-be-null", Severity::Manual,
            "`{}` may be null, and `this` may not", "Make it a reference first."},
    Wording{RefusalCode::Reassigned, "reassigned", Severity::Manual,
            "`{}` may point to another object during the call, and `this` cannot",
            "Copy it into a local variable first."},
    Wording{RefusalCode::UsedWhole, "used-whole", Severity::Manual,
            "`{}` is used in a way that `this` cannot stand in for", "Rewrite that use first."},
    Wording{RefusalCode::PrivateState, "private-state", Severity::Widening,
            "the body uses {}, which the target cannot reach",
            "Give the host a public way to it first, or move that member too."},
    Wording{RefusalCode::PrivateElsewhere, "private-elsewhere", Severity::Manual,
            "the body uses {}, which only the host is allowed to",
            "Let that class befriend the target first."},
    Wording{RefusalCode::ChangesTrait, "changes-trait", Severity::Widening,
            "making {} public may change the size or trait that is asked for here",
            "Give the host an accessor first."},
    Wording{RefusalCode::DescribesItself, "describes-itself", Severity::Manual,
            "{} would give another value in the new place",
            "Replace it with the value that is meant."},
    Wording{RefusalCode::InMacro, "in-macro", Severity::Manual,
            "the macro {} uses or quotes a name that has to change",
            "Expand the macro there first."},
    Wording{RefusalCode::UnseenName, "unseen-name", Severity::Manual,
            "`{}` stands in code that the parse does not resolve, so its meaning cannot be checked",
            "Make this edit by hand."},
    Wording{RefusalCode::Directive, "directive", Severity::Manual,
            "this code would have to move, but lies under, or is cut by, {}",
            "Move it by hand, or take it out of the conditional first."},
    Wording{RefusalCode::Capture, "capture", Severity::Manual,
            "a lambda copies {}, and after the move it would share it",
            "Capture a named copy instead."},
    Wording{RefusalCode::PerFileState, "per-file-state", Severity::Manual,
            "each source file has its own {}, and after the move they would share one",
            "Give the state external linkage first."},
    Wording{RefusalCode::Unreachable, "unreachable", Severity::Manual, "{}",
            "Move the declaration into a header of its own first."},
    Wording{RefusalCode::Mapping, "mapping", Severity::Manual, "--map {}",
            "Name two members of one type. --receiver gives a static method an object."},
    Wording{RefusalCode::FieldStays, "field-stays", Severity::Manual, "{}",
            "Change that first, or leave the field behind."},
    Wording{RefusalCode::Destination, "destination", Severity::Manual, "the code cannot go to {}",
            "Choose another file."},
    Wording{RefusalCode::LeftBehind, "left-behind", Severity::Manual, "{}", "Move that code too."},
    Wording{RefusalCode::NameTaken, "name-taken", Severity::Manual, "the target already has {}",
            "Rename one of the two first."},
    Wording{RefusalCode::Overrides, "overrides", Severity::Manual,
            "the method would override the virtual {} that the target inherits",
            "Rename one of the two first."},
    Wording{RefusalCode::Hides, "hides", Severity::Manual,
            "the method would hide {} from this code", "Rename one of the two first."},
    Wording{RefusalCode::DetectedName, "detected-name", Severity::Manual,
            "templates or the language look for a member or function named {}",
            "Make this edit by hand, and check what looks for that name."},
    Wording{RefusalCode::AddressTaken, "address-taken", Severity::Manual,
            "{} is named without being called, and its type would change",
            "Replace that name by a lambda that calls it first."},
    Wording{RefusalCode::CallerInMacro, "caller-in-macro", Severity::Manual,
            "a call of {} is spelled inside a macro, or cut by one",
            "Expand the macro there first."},
    Wording{RefusalCode::CallerUnseen, "caller-unseen", Severity::Manual,
            "this may be a call, but it is {}",
            "Give -p a second build too that compiles this code, or make the edit by hand."},
    Wording{RefusalCode::Stringified, "stringified", Severity::Manual,
            "the macro {} turns the call into a string, which would change",
            "Put the result in a local variable first."},
    Wording{RefusalCode::Argument, "argument", Severity::Manual,
            "the argument that would become the receiver is {}",
            "Pass an object of the target class there first."},
    Wording{RefusalCode::EvaluationOrder, "evaluation-order", Severity::Manual, "{}",
            "Put the operand in a local variable first."},
    Wording{RefusalCode::CallerCannotReach, "caller-cannot-reach", Severity::Manual,
            "this caller cannot reach {}", "Give that caller a way to it first."},
    Wording{RefusalCode::NotInlinable, "not-inlinable", Severity::Manual, "{}",
            "Simplify the function or the call first, or inline it by hand."},
    Wording{RefusalCode::Selection, "selection", Severity::Impossible,
            "the lines are not a run of whole statements: {}",
            "Give the first and the last line of statements that lie in one block."},
    Wording{RefusalCode::Jump, "jump", Severity::Manual, "{}",
            "Take in the whole loop or switch, or end the lines before the jump."},
    Wording{RefusalCode::Lifetime, "lifetime", Severity::Manual, "{}",
            "Begin the lines after that declaration, or take in the rest of its block."},
    Wording{RefusalCode::LocalDeclaration, "local-declaration", Severity::Manual,
            "both functions would need {}, which only one of them can name",
            "Declare it outside the function first, or take in all its uses."},
    Wording{RefusalCode::Coroutine, "coroutine", Severity::Manual,
            "{} suspends this coroutine, which a function that it calls cannot do",
            "Choose lines between two suspensions."},
    Wording{RefusalCode::Conditional, "conditional", Severity::Manual, "{}",
            "Take in the whole conditional, or none of it."},
    Wording{RefusalCode::NameInUse, "name-in-use", Severity::Manual, "{}", "Choose another name."},
    Wording{RefusalCode::UnlikeCopies, "unlike-copies", Severity::Manual,
            "one function cannot stand for all the copies: {}",
            "Make the code around them alike first, or extract a part with rehome extract."},
    Wording{RefusalCode::NoSharedPlace, "no-shared-place", Severity::Manual,
            "there is no place from which one declaration could serve them all: {}",
            "Move what it needs to where all can see it first."},
    Wording{RefusalCode::Initialisation, "initialisation", Severity::Manual,
            "the variable would not live as it does now: {}",
            "Move it by hand, if you know that this does no harm."},
    Wording{RefusalCode::ClassShape, "class-shape", Severity::Manual,
            "a base class would change what the class is: {}",
            "Resolve that first, or let one class hold the other as a member."},
    Wording{RefusalCode::Superseded, "superseded", Severity::Manual,
            "an earlier edit of this command changes the code that {} is about",
            "Apply the others first, and then ask for suggestions again."},
    Wording{RefusalCode::NewError, "new-error", Severity::Manual,
            "the result would not compile: {}", "Resolve that first, or make the edit by hand."},
    Wording{RefusalCode::NewWarning, "new-warning", Severity::Manual,
            "the result would compile with a new warning: {}", "Remove its cause first."},
    Wording{RefusalCode::MeaningChanged, "meaning-changed", Severity::Manual, "{}",
            "Qualify or rename it there first, or make the edit by hand."},
    Wording{RefusalCode::Layout, "layout", Severity::Manual,
            "the edit cannot be made in the text: {}",
            "Write that code out plainly first, or move it by hand."},
    Wording{RefusalCode::MixedEncodings, "mixed-encodings", Severity::Manual,
            "this text would go to {}, which has another encoding",
            "Convert both files to UTF-8, or write this line in ASCII."},
    Wording{RefusalCode::ReadOnly, "read-only", Severity::Manual, "{} is read-only",
            "Check it out of version control, or give yourself permission to write it."},
    Wording{RefusalCode::FileChanged, "file-changed", Severity::Manual,
            "{} has changed since rehome read or wrote it",
            "Run the command again; for undo, take back your own edits first."},
    Wording{RefusalCode::TestFailed, "test-failed", Severity::Manual,
            "the command {}, so the edit was rolled back",
            "Check that it can finish and pass without the edit."},
};

consteval bool followsTheEnum() {
  for (std::size_t i = 0; i < kWordings.size(); ++i) {
    if (kWordings[i].code != RefusalCode(i)) return false;
  }
  return kWordings.back().code == RefusalCode::TestFailed;
}
static_assert(followsTheEnum());

const Wording& wordingOf(RefusalCode code) { return kWordings.at(std::size_t(code)); }

}  // namespace

std::string_view Refusal::name() const { return wordingOf(code).name; }
Severity Refusal::severity() const { return wordingOf(code).severity; }
std::string Refusal::cause() const { return replaceAll(wordingOf(code).cause, "{}", subject); }

std::string Refusal::remedy() const {
  const std::string general(wordingOf(code).remedy);
  return advice.empty() ? general : advice + " Otherwise: " + general;
}

Refusal refusalAt(RefusalCode code, const Place& place, const Sources& sources,
                  std::string subject) {
  return {code, place.file, sources.text(place.file).lineOf(place.offset), std::move(subject)};
}

Refusal refusalAt(RefusalCode code, const Symbol& symbol, std::string subject) {
  return {code, symbol.file, symbol.line, std::move(subject)};
}

void addOnce(Refusals& refusals, Refusal refusal) {
  if (!contains(refusals, refusal)) refusals.push_back(std::move(refusal));
}

std::string_view nameOf(Applicability applicability) {
  constexpr std::array<std::string_view, 4> kNames{"automatic", "needs-widening", "manual",
                                                   "unchecked"};
  return kNames.at(std::size_t(applicability));
}

Applicability applicabilityOf(const Refusals& obstacles) {
  if (obstacles.empty()) return Applicability::Automatic;
  const bool widens =
      allOf(obstacles, [](const Refusal& one) { return one.severity() == Severity::Widening; });
  return widens ? Applicability::NeedsWidening : Applicability::Manual;
}

}  // namespace rehome
