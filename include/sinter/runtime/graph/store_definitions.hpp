// The definitions for runtime/graph/store.hpp and runtime/graph/sources.hpp, the two tables of an
// arena.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/graph/sources.hpp>
#include <sinter/runtime/graph/store.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter::detail::runtime {

SINTER_RUNTIME vertex& node_store::intern(const vertex& node) {
  if (size_ >= table_.size() / 4 * 3) {
    rehash(2 * table_.size());
  }
  const auto hash = static_cast<std::uint32_t>(node.id.low);
  std::size_t at = hash & (table_.size() - 1);
  for (; table_[at].successor != 0; at = (at + 1) & (table_.size() - 1)) {
    if (table_[at].hash == hash && (*this)[table_[at].successor - 1].id == node.id) {
      return (*this)[table_[at].successor - 1];
    }
  }
  if (size_ / chunk_size == chunks_.size()) {
    std::vector<vertex> chunk;
    chunk.reserve(chunk_size);
    chunks_.push_back(std::move(chunk));
  }
  vertex& stored = chunks_.back().emplace_back(node);
  stored.index = size_;
  table_[at] = {hash, ++size_};
  return stored;
}

SINTER_RUNTIME void node_store::compact(std::uint32_t first, std::span<node_ref> roots) {
  const std::vector<std::uint32_t> places = places_of_needed(first, roots);
  const auto follow = [&](node_ref& node, std::uint32_t index) {
    node = index < first ? node : &(*this)[places[index - first] - 1];
  };
  // Every index is read before any node moves.
  for (node_ref& root : roots) {
    follow(root, vertex_at(root).index);
  }
  for (std::uint32_t i = first; i < size_; ++i) {
    vertex& node = (*this)[i];
    for (std::size_t k = 0; places[i - first] != 0 && k < node.arity; ++k) {
      follow(node.operands[k], vertex_at(node.operands[k]).index);
    }
  }
  std::uint32_t kept = first;
  for (std::uint32_t i = first; i < size_; ++i) {
    if (places[i - first] != 0) {
      (*this)[kept] = (*this)[i];
      (*this)[kept].index = kept;
      ++kept;
    }
  }
  chunks_.resize((kept + chunk_size - 1) / chunk_size);
  if (kept % chunk_size != 0) {
    chunks_.back().resize(kept % chunk_size);
  }
  size_ = kept;
  std::fill(table_.begin(), table_.end(), slot{});
  for (std::uint32_t i = 0; i < size_; ++i) {
    enter({static_cast<std::uint32_t>((*this)[i].id.low), i + 1});
  }
}

SINTER_RUNTIME void node_store::enter(slot entry) {
  std::size_t at = entry.hash & (table_.size() - 1);
  while (table_[at].successor != 0) {
    at = (at + 1) & (table_.size() - 1);
  }
  table_[at] = entry;
}

SINTER_RUNTIME void node_store::rehash(std::size_t slots) {
  for (const slot entry : std::exchange(table_, std::vector<slot>(slots))) {
    if (entry.successor != 0) {
      enter(entry);
    }
  }
}

SINTER_RUNTIME std::vector<std::uint32_t>
node_store::places_of_needed(std::uint32_t first, std::span<const node_ref> roots) {
  std::vector<std::uint32_t> places(size_ - first);
  const auto need = [&](std::span<const node_ref> nodes) {
    for (const node_ref node : nodes) {
      if (vertex_at(node).index >= first) {
        places[vertex_at(node).index - first] = 1;
      }
    }
  };
  need(roots);
  for (std::uint32_t i = size_; i-- > first;) {
    if (places[i - first] != 0) {
      need(operands_of(&(*this)[i]));
    }
  }
  for (std::uint32_t& place : places) {
    place = place == 0 ? 0 : ++first;
  }
  return places;
}

SINTER_RUNTIME void source_table::locate(std::string_view source, std::uint32_t line,
                                         std::uint32_t column) {
  if (is_held) {
    return;
  }
  if (const context& last = contexts_[current.context];
      last.source != source || last.scope != scope) {
    contexts_.push_back({std::string(source), scope});
    const auto [known, is_new] =
        indices_.try_emplace({contexts_.back().source, contexts_.back().scope},
                             static_cast<std::uint32_t>(contexts_.size() - 1));
    if (!is_new) {
      contexts_.pop_back();
    }
    current.context = known->second;
  }
  current.line = line;
  current.column = column;
}

SINTER_RUNTIME std::string source_table::cite(provenance from, std::string_view cause) const {
  const std::string place = origin_of(from).text();
  return "sinter: " + place + (place.empty() ? "" : ": ") + std::string(cause);
}

} // namespace sinter::detail::runtime
