#include "pipeline/suggestion.h"

#include "support/text.h"

namespace rehome {

void Suggestion::rename(const std::string& newName) {
  action = replaceAll(action, "`" + name + "`", "`" + newName + "`");
  outcome = replaceAll(outcome, name + "(", newName + "(");
  name = newName;
}

}  // namespace rehome
