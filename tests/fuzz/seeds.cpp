// Writes the inputs that the fuzzers start from, into parse/, load/ and npy/ of a folder.
#include "runtime/files/own_parts.hpp"
#include "support/tables.hpp"

#include <sinter/files.hpp>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

std::vector<std::string> formulas() {
  std::vector<std::string> all = {
      "t = x - reduce_max(x, -1)  # shifted\r\nexp(t) / sum(exp(t), 0)",
      "grad(mean(log(1 + exp(-p * x)) * prod(transpose(x))), x)",
      "diff(where(0 < x <= 1 and not y, x ** 3, clip(h, 0, 1)), x)",
      "s = loop_state(1, float64(0)); diff(loop_result(loop(3, true, carry(s, x, s * p)), s), p)",
      "x * random_normal(1, i)",
      "grad(sum(cumprod(x) * cumsum(y, 0)), x)",
      "uint8(i << 2 | 0xFF) // 0b11 % int64(1e3) + bool(~i)",
      "abs(complex(x, y) ^ 2) + \u221A\u03B1 \u00D7 10\u207B\u00B3 - np.pi",
      R"(strict.add($"a\x0A", after(float32(x), matmul(x, y))) .* 1_000)"};
  const auto rows = test::rows_of("spellings.tsv");
  for (std::size_t i = 1; i < rows.size(); i += 8) {
    all.push_back(rows[i][1]);
  }
  return all;
}

} // namespace

int main(int count, char** arguments) {
  if (count != 2) {
    return 2;
  }
  const std::filesystem::path folder = arguments[1];
  std::size_t serial = 0;
  const auto write = [&](const char* target, const std::string& bytes) {
    create_directories(folder / target);
    std::ofstream(folder / target / std::to_string(++serial), std::ios::binary) << bytes;
  };
  const test::folder scratch;
  const auto write_graph = [&](const std::vector<sinter::graph::value>& outputs) {
    sinter::save(scratch / "seed", outputs);
    sinter::detail::files::input_file file(scratch / "seed");
    write("load", read_frame(file));
  };

  write_graph(test::own_parts().sample());
  for (const std::string& text : formulas()) {
    sinter::graph g;
    const auto i = g.input("i", sinter::dtype::int32);
    const auto y = sinter::parse(g, text);
    write("parse", text);
    write_graph({y});
    const auto flat = reshape(y, {-1});
    const auto moved = sum(scatter_add(flat, i, gather(flat, i)));
    write_graph({sinter::optimize(serial % 16 == 0 ? moved : y, sinter::stable)});
    write("parse", to_text(serial % 8 == 0 ? moved : y));
  }
  for (std::size_t i = 0; i < 14; ++i) {
    const sinter::shape shapes[] = {{}, 0, 3, {2, 3}, {2, 1, 2}};
    sinter::save_npy(scratch / "seed",
                     sinter::any_array(static_cast<sinter::dtype>(i), shapes[i % 5]));
    std::string bytes = test::bytes_of(scratch / "seed");
    write("npy", bytes);
    write("npy", bytes.replace(bytes.find("False"), 5, "True "));
  }
}
