// How ranks check that they are about to run the same collectives. Even if only one finds a
// mismatch, all make the same MPI calls and get the same error.
#pragma once

#include <sinter/core/digest.hpp>
#include <sinter/runtime/distributed/channel.hpp>
#include <sinter/runtime/graph/bucket.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinter::detail::mpi {

inline std::string broadcast(const channel& ranks, std::string text, int root) {
  std::uint64_t length = text.size();
  check("MPI_Bcast", MPI_Bcast(&length, 1, MPI_UINT64_T, root, ranks.handle()));
  text.resize(length);
  for (std::size_t start = 0; start < length; start += largest_piece) {
    const auto piece = static_cast<int>(std::min(text.size() - start, largest_piece));
    check("MPI_Bcast", MPI_Bcast(&text[start], piece, MPI_CHAR, root, ranks.handle()));
  }
  return text;
}

/// The error message of the lowest rank that has one; empty if none has.
inline std::string first_complaint(const channel& ranks, const std::string& own) {
  int first = own.empty() ? ranks.size() : ranks.rank();
  check("MPI_Allreduce", MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, ranks.handle()));
  return first == ranks.size() ? own : broadcast(ranks, own, first);
}

inline void require_no_complaint(const channel& ranks, const std::string& own) {
  if (const std::string first = first_complaint(ranks, own); !first.empty()) {
    throw argument_error("sinter: " + first);
  }
}

inline std::string name_of_rank(const channel& ranks) {
  return "rank " + std::to_string(ranks.rank());
}

/// The members of a communicator, in order, as ranks of `whole`. One that is not in `whole` is
/// MPI_UNDEFINED.
inline std::vector<int> members_of(MPI_Comm part, const channel& whole) {
  std::vector<int> own(static_cast<std::size_t>(channel(part).size()));
  std::vector<int> members(own.size());
  std::iota(own.begin(), own.end(), 0);
  MPI_Group groups[2]{};
  check("MPI_Comm_group", MPI_Comm_group(part, groups));
  check("MPI_Comm_group", MPI_Comm_group(whole.handle(), groups + 1));
  const int code = MPI_Group_translate_ranks(groups[0], static_cast<int>(own.size()), own.data(),
                                             groups[1], members.data());
  MPI_Group_free(groups);
  MPI_Group_free(groups + 1);
  check("MPI_Group_translate_ranks", code);
  return members;
}

/// Checks that all members of this rank's communicator use one with the same members at this
/// position in their lists. Returns an error message, or nothing.
inline std::string complaint_about(MPI_Comm part, std::size_t number, const channel& whole) {
  const std::vector<int> members = members_of(part, whole);
  digest id{};
  for (const int member : members) {
    id = absorb(id, static_cast<std::uint64_t>(member));
  }
  std::vector<std::uint64_t> all(static_cast<std::size_t>(whole.size()));
  check("MPI_Allgather",
        MPI_Allgather(&id.low, 1, MPI_UINT64_T, all.data(), 1, MPI_UINT64_T, whole.handle()));
  const std::string which = "communicator " + std::to_string(number) + " of " + name_of_rank(whole);
  for (const int member : members) {
    if (member == MPI_UNDEFINED) {
      return which + " has ranks that are not in the call; name a communicator that has them all, "
                     "by f.on(ranks(...))";
    }
    if (all[static_cast<std::size_t>(member)] != id.low) {
      return "the ranks disagree: " + which + " has rank " + std::to_string(member) +
             ", which uses another there";
    }
  }
  return {};
}

/// See `runtime::communicator`. Ranks that run the same collectives in the same order cannot
/// deadlock.
inline void agree(const channel& ranks, std::string_view plan, std::span<const MPI_Comm> used) {
  require_no_complaint(ranks, {});
  const std::string first = broadcast(ranks, std::string(plan), 0);
  std::string complaint;
  if (plan != first) {
    const auto at = static_cast<std::size_t>(std::ranges::mismatch(plan, first).in1 - plan.begin());
    complaint = "the ranks disagree: rank 0 has " + std::string(runtime::line_at(first, at)) +
                "; " + name_of_rank(ranks) + " has " + std::string(runtime::line_at(plan, at));
  }
  require_no_complaint(ranks, complaint);
  for (std::size_t i = 0; i < used.size(); ++i) {
    require_no_complaint(ranks, complaint_about(used[i], i + 1, ranks));
  }
}

inline void withdraw(const channel& ranks, std::string_view cause) {
  cause.remove_prefix(cause.starts_with("sinter: ") ? 8 : 0);
  first_complaint(ranks, name_of_rank(ranks) + " cannot take part: " + std::string(cause));
}

} // namespace sinter::detail::mpi
