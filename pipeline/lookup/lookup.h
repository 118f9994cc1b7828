// From what the user typed to what it names. Every failure is an Error that offers choices.
#pragma once

#include <string>
#include <vector>

#include <optional>
#include <string_view>
#include "pipeline/session.h"
#include "support/error.h"

namespace rehome {

/// Classes of one qualified name: there are several only where programs or files each have their
/// own.
std::vector<const CatalogueClass*> findClasses(Session& session, const std::string& written);

/// Those that the name may mean. Unlike the catalogue, this knows the namespaces that macros open.
std::vector<const CatalogueClass*> classesMeantBy(Session& session, std::string_view written);

Error unknownFile(const std::string& written, const Catalogue& catalogue);

struct FoundMethod {
  Symbol symbol;
  const CatalogueClass* host = nullptr;
  std::string definitionFile;  ///< The declaration's, if no definition is known.
};

/// `written` is ns::Class::name, the same with a parameter list, FILE:LINE or FILE:LINE:COLUMN.
FoundMethod findMethod(Session& session, const std::string& written);

/// The same, but a name without a signature gives all of its overloads in one scope.
std::vector<FoundMethod> findOverloads(Session& session, const std::string& written);

/// The class, by name or as FILE:LINE, as the method's own code would understand the name.
const CatalogueClass& findTarget(Session& session, const std::string& written,
                                 const FoundMethod& method);

/// Null unless the name, or FILE:LINE, is a class's.
const CatalogueClass* findClassIfAny(Session& session, const std::string& written);

/// The namespace of that name, if no class has it. `::` is the global one, whose name is empty.
std::optional<std::string> findNamespace(Session& session, const std::string& written,
                                         const FoundMethod& method);

/// A file that may take C++ code, relative to the root. It need not exist. `flag` is for messages.
std::string findDestination(Session& session, const std::string& written, std::string_view flag);

/// The name with its parameter types, as findMethod accepts it.
std::string signatureOf(const Symbol& function);
/// How many definitions above it in its file have its signature too, as `f() &` and `f() &&` do.
std::size_t earlierWithSameSignature(const FunctionFacts& definition, const FactBase& facts);

}  // namespace rehome
