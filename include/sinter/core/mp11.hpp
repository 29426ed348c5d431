// The parts of Boost.Mp11 that Sinter uses. They are named one by one, since a using-directive
// would make them clash with global names such as GMP's mp_size_t.
#pragma once

#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/set.hpp>

namespace sinter::detail {

using boost::mp11::mp_any_of;
using boost::mp11::mp_append;
using boost::mp11::mp_apply;
using boost::mp11::mp_at;
using boost::mp11::mp_at_c;
using boost::mp11::mp_back;
using boost::mp11::mp_bool;
using boost::mp11::mp_contains;
using boost::mp11::mp_defer;
using boost::mp11::mp_drop_c;
using boost::mp11::mp_empty;
using boost::mp11::mp_eval_if_c;
using boost::mp11::mp_eval_or;
using boost::mp11::mp_filter;
using boost::mp11::mp_filter_q;
using boost::mp11::mp_find;
using boost::mp11::mp_find_if;
using boost::mp11::mp_front;
using boost::mp11::mp_identity;
using boost::mp11::mp_if;
using boost::mp11::mp_if_c;
using boost::mp11::mp_iota_c;
using boost::mp11::mp_list;
using boost::mp11::mp_push_front;
using boost::mp11::mp_remove;
using boost::mp11::mp_remove_if;
using boost::mp11::mp_repeat_c;
using boost::mp11::mp_rest;
using boost::mp11::mp_same;
using boost::mp11::mp_second;
using boost::mp11::mp_set_push_front;
using boost::mp11::mp_set_union;
using boost::mp11::mp_similar;
using boost::mp11::mp_size;
using boost::mp11::mp_size_t;
using boost::mp11::mp_third;
using boost::mp11::mp_transform;
using boost::mp11::mp_unique;
using boost::mp11::mp_valid;
using boost::mp11::mp_with_index;

} // namespace sinter::detail
