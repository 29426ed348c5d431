// The hash-consed storage of a runtime graph's nodes. A node moves only during `compact`.
// runtime/graph/store_definitions.hpp defines what is only declared here.
#pragma once

#include <sinter/runtime/graph/vertex.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace sinter::detail::runtime {

class node_store {
public:
  [[nodiscard]] std::uint32_t size() const { return size_; }

  vertex& operator[](std::uint32_t index) {
    return chunks_[index / chunk_size][index % chunk_size];
  }

  /// Returns the stored node with the same digest, and inserts this one if there is none.
  vertex& intern(const vertex& node);

  /// Drops the nodes from index `first` on that the roots do not need, and moves the rest down.
  /// Nothing but the roots may refer to any of them.
  void compact(std::uint32_t first, std::span<node_ref> roots);

private:
  static constexpr std::uint32_t chunk_size = 256;

  /// A slot of the hash table. It keeps part of the digest, so a probe rarely reads a wrong node.
  struct slot {
    std::uint32_t hash = 0;
    /// The node's index plus one; 0 if it is vacant.
    std::uint32_t successor = 0;
  };

  void enter(slot entry);

  void rehash(std::size_t slots);

  /// For each node from `first` on, its new index plus one, or 0 if it is dead.
  std::vector<std::uint32_t> places_of_needed(std::uint32_t first, std::span<const node_ref> roots);

  std::vector<std::vector<vertex>> chunks_;
  std::vector<slot> table_ = std::vector<slot>(256);
  std::uint32_t size_ = 0;
};

} // namespace sinter::detail::runtime
