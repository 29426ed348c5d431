// The definitions for runtime/optimize/pipeline.hpp.
#pragma once

#include <sinter/core/linkage.hpp>
#include <sinter/runtime/optimize/pipeline.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinter {

SINTER_RUNTIME rule_group& rule_group::add(const rule_group& more) {
  const detail::runtime::rule_list copy = more.content_;
  content_.insert(content_.end(), copy.begin(), copy.end());
  return *this;
}

SINTER_RUNTIME pipeline pipeline::from(std::vector<std::size_t> positions) const {
  return pipeline(make_pass(kind::from_outputs, {content_}, std::move(positions)));
}

SINTER_RUNTIME pipeline pipeline::on_failure(failure policy) const {
  constexpr const char* names[] = {"raise", "warn", "ignore"};
  return supervised(std::string("on failure, ") + names[static_cast<std::size_t>(policy)],
                    {policy, {}, {}});
}

SINTER_RUNTIME pipeline pipeline::validate(std::function<bool(const rewrite&)> validator) const {
  return supervised("validated", {{}, {std::move(validator)}, {}});
}

SINTER_RUNTIME pipeline pipeline::listen(std::function<void(const rewrite&)> listener) const {
  return supervised("listened to", {{}, {}, {std::move(listener)}});
}

SINTER_RUNTIME pipeline pipeline::supervised(std::string name,
                                             detail::runtime::supervision watch) const {
  using detail::runtime::pass_entry;
  return pipeline(std::make_shared<pass_entry>(pass_entry{.is = kind::supervised,
                                                          .parts = {content_},
                                                          .name = std::move(name),
                                                          .watch = std::move(watch)}));
}

SINTER_RUNTIME pipeline
pass(std::string_view name,
     std::function<std::vector<graph::value>(const std::vector<graph::value>&)> function) {
  using namespace detail::runtime;
  const auto silent = [function = std::move(function)](const std::vector<value>& roots,
                                                       std::vector<std::string>& /*notes*/) {
    return function(roots);
  };
  return plans::wrap<pipeline>(std::make_shared<pass_entry>(
      pass_entry{.is = pass_entry::kind::function, .name = std::string(name), .function = silent}));
}

} // namespace sinter
