#include "retrieval/vector_index.h"

// hnswlib defines functions in its header, so no other file may include it.
#include <fmt/core.h>
#include <hnswlib/hnswlib.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "index/cache/versions.h"
#include "support/archive.h"
#include "support/collections.h"
#include "support/hash.h"

namespace rehome {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLinks = 16;
constexpr std::size_t kConstructionBreadth = 100;
constexpr std::size_t kOverFetch = 8;

using Hnsw = hnswlib::HierarchicalNSW<float>;

/// hnswlib's own product has a sum for every fourth value. With the same sums, ours rounds alike.
constexpr std::size_t kLanes = 4;

/// A vector, with its values that are not 0 once more if those are few.
struct Point {
  /// The next value of each lane, or 0 if that has no more.
  struct Row {
    std::array<std::uint32_t, kLanes> positions{};
    std::array<float, kLanes> values{};
  };

  explicit Point(const Vector& vector) : all(&vector) {
    std::array<std::size_t, kLanes> counts{};
    for (std::uint32_t i = 0; i < vector.size(); ++i) {
      if (vector[i] == 0) continue;
      const std::size_t lane = i % kLanes;
      Row& row = counts[lane] < rows.size() ? rows[counts[lane]] : rows.emplace_back();
      ++counts[lane];
      row.positions[lane] = i;
      row.values[lane] = vector[i];
    }
    if (2 * kLanes * rows.size() > vector.size()) rows = std::vector<Row>();
  }

  const Vector* all;
  std::vector<Row> rows;  ///< Empty if they would be many.
};

/// Inner products. The graph holds only the points' numbers, so that a product of the built-in
/// embedder's vectors, which are mostly zeros, can skip those.
class PointSpace final : public hnswlib::SpaceInterface<float> {
 public:
  using Number = std::uint64_t;

  explicit PointSpace(const std::vector<Vector>& vectors)
      : dense_(vectors.front().size()), points_(vectors.begin(), vectors.end()) {
    points_.push_back(points_.front());
  }

  /// The number holds until the next call.
  Number numberOfQuery(const Vector& query) {
    points_.back() = Point(query);
    return points_.size() - 1;
  }

  std::size_t get_data_size() override { return sizeof(Number); }
  hnswlib::DISTFUNC<float> get_dist_func() override { return distance; }
  void* get_dist_func_param() override { return this; }

 private:
  static float distance(const void* first, const void* second, const void* self) {
    const auto& space = *static_cast<const PointSpace*>(self);
    // The first is mostly the same from call to call, and so stays in the processor's cache.
    const Vector& query = *space.pointAt(first).all;
    const Point& other = space.pointAt(second);
    if (other.rows.empty())
      return space.dense_.get_dist_func()(query.data(), other.all->data(),
                                          space.dense_.get_dist_func_param());
    std::array<float, kLanes> sums{};
    for (const Point::Row& row : other.rows) {
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        sums[lane] += row.values[lane] * query[row.positions[lane]];
    }
    return 1 - (sums[0] + sums[1] + sums[2] + sums[3]);
  }

  const Point& pointAt(const void* unaligned) const {
    Number number = 0;
    std::memcpy(&number, unaligned, sizeof number);
    return points_.at(number);
  }

  mutable hnswlib::InnerProductSpace dense_;
  std::vector<Point> points_;  ///< The last is the query.
};

std::vector<Path> graphFilesIn(const Path& folder) {
  std::vector<Path> files = entriesOf(folder);
  std::erase_if(files, [](const Path& file) { return file.extension() != ".hnsw"; });
  return files;
}

/// hnswlib checks neither its writes nor its reads, so the name holds a hash of the content.
std::string nameFor(Hash vectors, const Path& file) {
  return fmt::format("{}-{}.hnsw", toHex(vectors), toHex(hashOf(tryReadFile(file).value_or(""))));
}

}  // namespace

struct VectorIndex::Graph {
  explicit Graph(const std::vector<Vector>& vectors) : space(vectors) {}

  bool load(const Path& folder, Hash vectors) {
    for (const Path& file : graphFilesIn(folder)) {
      if (file.filename() != nameFor(vectors, file)) continue;
      try {
        hnsw = std::make_unique<Hnsw>(&space, file.string());
        return true;
      } catch (const std::runtime_error&) {
        return false;  // Another rehome has just replaced it.
      }
    }
    return false;
  }

  void save(const Path& folder, Hash vectors) const {
    std::error_code failure;
    for (const Path& old : graphFilesIn(folder)) fs::remove(old, failure);
    const Path draft = folder / fmt::format("graph.{}.tmp", getpid());
    hnsw->saveIndex(draft);
    const std::uintmax_t size = fs::file_size(draft, failure);
    std::uintmax_t links = 0;
    for (std::size_t i = 0; i < hnsw->cur_element_count; ++i) {
      links += sizeof(unsigned) +
               (hnsw->size_links_per_element_ * std::size_t(hnsw->element_levels_[i]));
    }
    constexpr std::uintmax_t kHeaderSize = 96;
    const bool whole =
        size == kHeaderSize + links + (hnsw->cur_element_count * hnsw->size_data_per_element_);
    if (whole) fs::rename(draft, folder / nameFor(vectors, draft), failure);
    fs::remove(draft, failure);
  }

  PointSpace space;
  std::unique_ptr<Hnsw> hnsw;
};

VectorIndex::VectorIndex(std::vector<Vector> vectors, Path folder)
    : vectors_(std::move(vectors)), folder_(std::move(folder)) {}

VectorIndex::~VectorIndex() = default;

void VectorIndex::expectQueries(std::size_t queries) {
  usesGraph_ = !vectors_.empty() && !vectors_.front().empty() && queries >= vectors_.size();
  if (!usesGraph_ || graph_) return;
  graph_ = std::make_unique<Graph>(vectors_);
  const Hash identity = hashOf(encode(vectors_), retrievalVersion());
  wasLoaded_ = graph_->load(folder_, identity);
  if (wasLoaded_) return;
  graph_->hnsw =
      std::make_unique<Hnsw>(&graph_->space, vectors_.size(), kLinks, kConstructionBreadth);
  for (PointSpace::Number i = 0; i < vectors_.size(); ++i) {
    if (vectors_[i].size() == vectors_.front().size()) graph_->hnsw->addPoint(&i, i);
  }
  graph_->save(folder_, identity);
}

std::vector<Neighbour> VectorIndex::nearest(const Vector& query, std::size_t count) const {
  std::vector<Neighbour> found;
  if (vectors_.empty() || query.empty() || query.size() != vectors_.front().size()) return found;
  const auto add = [&](std::size_t index) {
    found.push_back({index, cosine(query, vectors_[index])});
  };
  if (usesGraph_) {
    const PointSpace::Number number = graph_->space.numberOfQuery(query);
    auto queue = graph_->hnsw->searchKnn(&number, count * kOverFetch);
    std::vector<std::pair<float, std::size_t>> farthestFirst;
    for (; !queue.empty(); queue.pop()) farthestFirst.emplace_back(queue.top());
    // The graph's distances differ from the exact ones only by rounding.
    constexpr float kRounding = 1e-4F;
    const std::size_t lastWanted = farthestFirst.size() - std::min(count, farthestFirst.size());
    for (const auto& [distance, index] : farthestFirst) {
      if (count > 0 && distance <= farthestFirst[lastWanted].first + kRounding) add(index);
    }
  } else {
    for (std::size_t index = 0; index < vectors_.size(); ++index) add(index);
  }
  const auto last = found.begin() + std::ptrdiff_t(std::min(count, found.size()));
  std::partial_sort(found.begin(), last, found.end(), [](const Neighbour& a, const Neighbour& b) {
    return std::pair(-a.cosine, a.index) < std::pair(-b.cosine, b.index);
  });
  keepFirst(found, count);
  return found;
}

}  // namespace rehome
