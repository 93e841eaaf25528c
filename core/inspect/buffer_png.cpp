#include <png.h>

#include <algorithm>

#include "core/inspect/buffer_export.h"

namespace warpglass {
namespace {

constexpr int margin_pixels = 8;
constexpr int longest_side = 2048;
constexpr int largest_cell = 32;
constexpr int digit_width = 3;
constexpr int digit_height = 5;
constexpr int digit_scale = 2;

// One octal digit for each row of pixels, from the top.
constexpr std::array<unsigned, 10> digit_pixels = {075557, 026227, 071747, 071717, 055711,
                                                   074717, 074757, 071122, 075757, 075717};

class Raster {
public:
    Raster(int width, int height) : width_(width), height_(height), channels_(size_t{3} * width * height) {
        fill(0, 0, width, height, paper::background);
    }

    void fill(int left, int top, int width, int height, Rgb colour) {
        for (int y = top; y < top + height; ++y) {
            for (int x = left; x < left + width; ++x) {
                const size_t pixel = (static_cast<size_t>(y) * width_ + x) * 3;
                channels_[pixel] = static_cast<uint8_t>(colour >> 16);
                channels_[pixel + 1] = static_cast<uint8_t>(colour >> 8);
                channels_[pixel + 2] = static_cast<uint8_t>(colour);
            }
        }
    }

    // Centred in a cell, if it fits.
    void write_number(int left, int top, int cell, int number, Rgb colour) {
        const std::string digits = std::to_string(number);
        const int advance = (digit_width + 1) * digit_scale;
        const int width = static_cast<int>(digits.size()) * advance;
        if (width + 2 > cell || digit_height * digit_scale + 4 > cell) {
            return;
        }
        left += (cell - width) / 2;
        top += (cell - digit_height * digit_scale) / 2;
        for (const char digit : digits) {
            for (int pixel = 0; pixel < digit_width * digit_height; ++pixel) {
                if ((digit_pixels[digit - '0'] >> (digit_width * digit_height - 1 - pixel) & 1U) != 0) {
                    fill(left + pixel % digit_width * digit_scale, top + pixel / digit_width * digit_scale,
                         digit_scale, digit_scale, colour);
                }
            }
            left += advance;
        }
    }

    std::string encode() const {
        png_image image{.version = PNG_IMAGE_VERSION,
                        .width = static_cast<png_uint_32>(width_),
                        .height = static_cast<png_uint_32>(height_),
                        .format = PNG_FORMAT_RGB};
        png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
        std::string bytes(size, '\0');
        if (png_image_write_to_memory(&image, bytes.data(), &size, 0, channels_.data(), 0, nullptr) == 0) {
            refuse(
                Code::limit, {},
                say("A picture of {0} by {1} pixels is too large for PNG. Use SVG or CSV.", width_, height_));
        }
        bytes.resize(size);
        return bytes;
    }

private:
    int width_;
    int height_;
    std::vector<uint8_t> channels_;
};

}  // namespace

std::string to_png(const BufferView& view, const PictureOptions& options) {
    const Picture picture = picture_of(view, options);
    const int size = std::clamp(longest_side / std::max({picture.rows, picture.columns, 1}), 1, largest_cell);
    const int gap = size >= 8 ? 1 : 0;
    Raster raster(picture.columns * size + 2 * margin_pixels, picture.rows * size + 2 * margin_pixels);
    for (int row = 0; row < picture.rows; ++row) {
        for (int column = 0; column < picture.columns; ++column) {
            const PictureCell& cell = picture.at(row, column);
            const int x = margin_pixels + column * size;
            const int y = margin_pixels + row * size;
            const bool ends_group = picture.group_columns > 1 && (column + 1) % picture.group_columns == 0;
            const int width = size - (ends_group ? 3 * gap : gap);
            const Rgb colour = paper_colour(picture, cell);
            raster.fill(x, y, width, size - gap, colour);
            if (cell.contested) {
                raster.fill(x, y + size * 3 / 4, width, size - size * 3 / 4 - gap, paper::contested);
            }
            if (cell.copies > 1) {
                raster.fill(x + width - size / 5, y, size / 5, size / 5, ink_on(colour));
            }
            if (cell.key != PictureCell::none) {
                raster.write_number(x, y, size, cell.key, ink_on(colour));
            }
        }
    }
    return raster.encode();
}

}  // namespace warpglass
