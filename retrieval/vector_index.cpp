#include "retrieval/vector_index.h"

// hnswlib defines functions in its header, so no other file may include it.
#include <fmt/core.h>
#include <hnswlib/hnswlib.h>
#include <unistd.h>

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
  explicit Graph(std::size_t dimensions) : space(dimensions) {}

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

  hnswlib::InnerProductSpace space;
  std::unique_ptr<Hnsw> hnsw;
};

VectorIndex::VectorIndex(std::vector<Vector> vectors, Path folder)
    : vectors_(std::move(vectors)), folder_(std::move(folder)) {}

VectorIndex::~VectorIndex() = default;

void VectorIndex::expectQueries(std::size_t queries) {
  usesGraph_ = !vectors_.empty() && !vectors_.front().empty() && queries >= vectors_.size();
  if (!usesGraph_ || graph_) return;
  graph_ = std::make_unique<Graph>(vectors_.front().size());
  const Hash identity = hashOf(encode(vectors_));
  wasLoaded_ = graph_->load(folder_, identity);
  if (wasLoaded_) return;
  graph_->hnsw =
      std::make_unique<Hnsw>(&graph_->space, vectors_.size(), kLinks, kConstructionBreadth);
  for (std::size_t i = 0; i < vectors_.size(); ++i) {
    if (vectors_[i].size() == vectors_.front().size())
      graph_->hnsw->addPoint(vectors_[i].data(), i);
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
    auto queue = graph_->hnsw->searchKnn(query.data(), count * kOverFetch);
    for (; !queue.empty(); queue.pop()) add(queue.top().second);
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
