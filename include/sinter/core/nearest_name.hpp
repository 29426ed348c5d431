// The name that a misspelt one was meant to be, for the message that refuses it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sinter::detail {

constexpr char lowercase(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

/// Of the names that it is shown, it keeps the one that is nearest to the typed one. Of equally
/// near ones, that is the first of the same length, or else the first.
class nearest_name {
public:
  constexpr explicit nearest_name(std::string_view typed) : typed_(typed.substr(0, longest)) {}

  constexpr void consider(std::string_view name) { consider(name, name); }

  /// If `spelling` is the nearest, `name` is what to write.
  constexpr void consider(std::string_view spelling, std::string_view name) {
    const std::size_t distance = distance_to(spelling.substr(0, longest));
    const bool is_as_long = spelling.size() == typed_.size();
    if (!name.empty() &&
        (distance < distance_ || (distance == distance_ && is_as_long && !is_as_long_))) {
      distance_ = distance;
      is_as_long_ = is_as_long;
      best_ = name;
    }
  }

  /// Empty if it has been shown none.
  [[nodiscard]] constexpr std::string_view best() const { return best_; }

  /// How far off the best name is, in the order in which names are preferred.
  [[nodiscard]] constexpr std::size_t rank() const { return 2 * distance_ + (is_as_long_ ? 0 : 1); }

  /// Whether a slip of the hand explains the difference: one edit for every three letters, up to 3.
  [[nodiscard]] constexpr bool is_near() const {
    return distance_ <= 3 && distance_ <= (typed_.size() + 1) / 3;
  }

  /// The end of a message.
  [[nodiscard]] std::string offer() const {
    if (best_.empty()) {
      return {};
    }
    std::string text = is_near() ? "; did you mean '" : "; the nearest is '";
    return text.append(best_).append(is_near() ? "'?" : "'");
  }

private:
  /// Only so many bytes of a name are compared.
  static constexpr std::size_t longest = 63;

  /// Insertions, deletions, changes and swaps of neighbours. Case costs nothing.
  [[nodiscard]] constexpr std::size_t distance_to(std::string_view name) const {
    const auto same = [&](std::size_t i, std::size_t k) {
      return lowercase(typed_[i - 1]) == lowercase(name[k - 1]);
    };
    const auto least = [](std::size_t a, std::size_t b) { return a < b ? a : b; };
    if (least(name.size() - typed_.size(), typed_.size() - name.size()) > distance_) {
      return distance_ + 1;
    }
    std::size_t rows[3][longest + 1]{};
    for (std::size_t i = 0; i <= typed_.size(); ++i) {
      std::size_t* row = rows[i % 3];
      const std::size_t* above = rows[(i + 2) % 3];
      for (std::size_t k = 0; k <= name.size(); ++k) {
        if (i == 0 || k == 0) {
          row[k] = i + k;
          continue;
        }
        row[k] = least(least(above[k], row[k - 1]) + 1, above[k - 1] + (same(i, k) ? 0 : 1));
        if (i > 1 && k > 1 && same(i, k - 1) && same(i - 1, k)) {
          row[k] = least(row[k], rows[(i + 1) % 3][k - 2] + 1);
        }
      }
    }
    return rows[typed_.size() % 3][name.size()];
  }

  std::string_view typed_;
  std::string_view best_;
  std::size_t distance_ = longest + 1;
  bool is_as_long_ = false;
};

/// Among a range of names.
constexpr nearest_name nearest_among(std::string_view typed, const auto& names) {
  nearest_name nearest(typed);
  for (const auto& name : names) {
    nearest.consider(name);
  }
  return nearest;
}

} // namespace sinter::detail
