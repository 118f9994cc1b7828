#include "cli/formats/pull_picture.h"

#include <fmt/core.h>

#include <cmath>

#include "support/collections.h"
#include "support/html.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kMostMethods = 10;
constexpr std::size_t kMostNeighbours = 8;
constexpr std::size_t kLongestLabel = 26;
constexpr double kRow = 36;
constexpr double kBoxWidth = 220;
constexpr double kBoxHeight = 26;
constexpr double kColumnStep = 370;

enum class Column : std::uint8_t { Host, Methods, Neighbours };

struct Point {
  double x = 0;
  double y = 0;
};

std::string labelOf(std::string_view name) {
  if (name.size() <= kLongestLabel) return std::string(name);
  return "\u2026" + std::string(name.substr(name.size() - kLongestLabel + 1));
}

class PullPicture {
 public:
  PullPicture(const ClassPull& pull, const std::vector<const Suggestion*>& suggestions)
      : pull_(pull) {
    for (const Suggestion* suggestion : suggestions) {
      const std::string& target = suggestion->targets.front().name;
      moves_[suggestion->signature] = target;
      if (!contains(neighbours_, target)) neighbours_.push_back(target);
    }
    for (const MethodPull& method : pull.methods) {
      const bool hasRoom = methods_.size() < kMostMethods && !method.toward.empty();
      if (!hasRoom && !moves_.contains(method.signature)) continue;
      methods_.push_back(&method);
      for (const MethodPull::Toward& toward : method.toward) {
        if (neighbours_.size() < kMostNeighbours && !contains(neighbours_, toward.neighbour))
          neighbours_.push_back(toward.neighbour);
      }
    }
    height_ = kRow * double(std::max(methods_.size(), neighbours_.size()));
  }

  std::string draw() const {
    if (methods_.empty()) return "";
    std::string lines;
    std::string boxes = box(pull_.name, leftOf(Column::Host, 0, 1), "own");
    for (std::size_t row = 0; row < methods_.size(); ++row) {
      const MethodPull& method = *methods_[row];
      const Point left = leftOf(Column::Methods, row, methods_.size());
      lines += linesOf(method, left);
      boxes += box(method.name, left, moves_.contains(method.signature) ? "move" : "");
    }
    for (std::size_t row = 0; row < neighbours_.size(); ++row)
      boxes += box(neighbours_[row], leftOf(Column::Neighbours, row, neighbours_.size()), "");
    return fmt::format(
        "<svg class=\"pull\" width=\"{0}\" viewBox=\"-2 0 {0} {1}\" role=\"img\" "
        "aria-label=\"What the methods of {2} use\">\n{3}{4}</svg>\n",
        (2 * kColumnStep) + kBoxWidth + 4, height_, escapeHtml(pull_.name), lines, boxes);
  }

 private:
  Point leftOf(Column column, std::size_t row, std::size_t rows) const {
    return {kColumnStep * double(column), height_ * (double(row) + 0.5) / double(rows)};
  }

  static Point rightOf(Point left) { return {left.x + kBoxWidth, left.y}; }

  std::string linesOf(const MethodPull& method, Point left) const {
    std::string lines;
    if (method.ownMembers > 0)
      lines = line(rightOf(leftOf(Column::Host, 0, 1)), left, method.ownMembers, "own");
    const std::string* target = lookUp(moves_, method.signature);
    for (std::size_t row = 0; row < neighbours_.size(); ++row) {
      const auto* toward =
          findIf(method.toward, [&](const auto& one) { return one.neighbour == neighbours_[row]; });
      const bool isMove = target != nullptr && *target == neighbours_[row];
      if (toward == nullptr && !isMove) continue;
      lines += line(rightOf(left), leftOf(Column::Neighbours, row, neighbours_.size()),
                    toward != nullptr ? toward->members : 0, isMove ? "move" : "");
    }
    return lines;
  }

  static std::string line(Point from, Point to, std::size_t members, std::string_view style) {
    const double width = std::clamp(1.5 * double(members), 1.5, kBoxHeight - 4);
    return fmt::format(
        "<path class=\"{0}{1}\" stroke-width=\"{2}\" "
        "d=\"M{3} {4:.1f}C{5} {4:.1f} {5} {7:.1f} {6} {7:.1f}\"><title>{8}</title></path>\n",
        style, members == 0 ? " unused" : "", width, from.x, from.y, (from.x + to.x) / 2, to.x,
        to.y, counted(members, "member"));
  }

  static std::string box(std::string_view name, Point left, std::string_view style) {
    return fmt::format(
        "<g class=\"{}\"><title>{}</title><rect x=\"{}\" y=\"{:.1f}\" width=\"{}\" height=\"{}\" "
        "rx=\"5\"/><text x=\"{}\" y=\"{:.1f}\">{}</text></g>\n",
        style, escapeHtml(name), left.x, left.y - (kBoxHeight / 2), kBoxWidth, kBoxHeight,
        left.x + (kBoxWidth / 2), left.y, escapeHtml(labelOf(lastName(name))));
  }

  const ClassPull& pull_;
  std::map<std::string, std::string> moves_;  ///< From a signature to its target.
  std::vector<const MethodPull*> methods_;
  std::vector<std::string> neighbours_;
  double height_ = 0;
};

}  // namespace

const std::string_view kPullStyles = R"(
.pull { display: block; margin: 1rem 0; }
.pull path { fill: none; stroke: var(--faint); opacity: .35; }
.pull path.own { stroke: var(--accent); opacity: .6; }
.pull path.move { stroke: var(--warm); opacity: .9; }
.pull path.unused { stroke-dasharray: 5 4; }
.pull rect { fill: var(--paper); stroke: var(--line); stroke-width: 1.5; }
.pull .own rect { stroke: var(--accent); }
.pull .move rect { stroke: var(--warm); }
.pull text { font-family: ui-monospace, monospace; text-anchor: middle; dominant-baseline: central; }
)";

std::string drawPull(const ClassPull& pull, const std::vector<const Suggestion*>& suggestions) {
  return PullPicture(pull, suggestions).draw();
}

}  // namespace rehome
