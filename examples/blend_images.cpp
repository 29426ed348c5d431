// Blends two 8-bit images in linear light: bytes to floats, through gamma, and back, in one pass.
// Given a file name, it writes the result there as a PPM image.
#include <sinter/sinter.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <vector>

namespace {

constexpr auto to_light =
    sinter::fuse([](auto byte, auto gamma) { return pow(sinter::cast<float>(byte) / 255, gamma); });

constexpr auto blend = sinter::fuse([](auto front, auto back, auto alpha, auto gamma) {
  auto opacity = sinter::cast<float>(alpha) / 255;
  auto light = opacity * to_light(front, gamma) + (1 - opacity) * to_light(back, gamma);
  return sinter::cast<std::uint8_t>(rint(255 * pow(light, 1 / gamma)));
});

constexpr std::size_t width = 1024;
constexpr std::size_t height = 768;

/// Three bytes for each pixel, from `shade(column, row, channel)`.
std::vector<std::uint8_t> paint(auto shade) {
  std::vector<std::uint8_t> image(3 * width * height);
  for (std::size_t i = 0; i < image.size(); ++i) {
    image[i] = static_cast<std::uint8_t>(shade(i / 3 % width, i / 3 / width, i % 3));
  }
  return image;
}

} // namespace

int main(int argc, char** argv) {
  const auto red = paint([](auto, auto, auto channel) { return channel == 0 ? 255 : 0; });
  const auto fade = paint([](auto column, auto, auto) { return column / 4; });
  auto picture = paint([](auto, auto row, auto channel) { return channel == 1 ? row / 3 : 0; });

  const auto start = std::chrono::steady_clock::now();
  blend.into(picture)(red, picture, fade, 2.2);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  const std::size_t middle = 3 * (width * height - width / 2);
  std::cout << "Halfway from green to red is (" << +picture[middle] << ", " << +picture[middle + 1]
            << ", " << +picture[middle + 2] << "), not a dim (128, 127, 0).\n"
            << width << " x " << height << " pixels took " << time.count() << " ms.\n";

  if (argc > 1) {
    std::ofstream file(argv[1], std::ios::binary);
    file << "P6 " << width << ' ' << height << " 255\n";
    file.write(reinterpret_cast<const char*>(picture.data()), std::ssize(picture));
    if (!file.flush()) {
      std::cerr << "could not write " << argv[1] << '\n';
      return 1;
    }
  }
}
