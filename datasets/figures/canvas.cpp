#include "datasets/figures/canvas.h"

#include <cairo-ft.h>

#include <stdexcept>

#include "core/constants.h"

// A TrueType file, which the build compiles in.
extern "C" const unsigned char echolux_font[];
extern "C" const long echolux_font_size;

namespace echolux {
namespace {

/// The font lasts as long as the process, since Cairo's caches hold on to it.
cairo_font_face_t* font() {
    static FT_Library library = nullptr;
    static cairo_font_face_t* const instance = [] {
        FT_Face face = nullptr;
        if (FT_Init_FreeType(&library) != 0 ||
            FT_New_Memory_Face(library, echolux_font, echolux_font_size, 0, &face) != 0)
            throw std::runtime_error("cannot read the built-in font");
        return cairo_ft_font_face_create_for_ft_face(face, FT_LOAD_NO_HINTING);
    }();
    return instance;
}

uint32_t to_byte(float value) { return value > 0 ? std::lround(std::min(value, 1.0F) * 255) : 0; }

}  // namespace

Canvas::Canvas(int width, int height)
    : surface_(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height), cairo_surface_destroy),
      pen_(cairo_create(surface_.get()), cairo_destroy) {
    use({1, 1, 1});
    cairo_paint(pen_.get());
    cairo_set_font_face(pen_.get(), font());
    cairo_set_font_size(pen_.get(), TextStyle().size);
    cairo_set_line_join(pen_.get(), CAIRO_LINE_JOIN_ROUND);
}

void Canvas::use(Colour colour, double opacity) {
    cairo_set_source_rgba(pen_.get(), colour.x, colour.y, colour.z, opacity);
}

void Canvas::text(const std::string& words, double x, double y, TextStyle style) {
    cairo_t* pen = pen_.get();
    cairo_save(pen);
    cairo_set_font_size(pen, style.size);
    cairo_translate(pen, x, y);
    if (style.upwards) cairo_rotate(pen, -pi / 2);
    cairo_move_to(pen, -style.anchor * text_width(words), 0.36 * style.size);
    use(style.colour);
    cairo_text_path(pen, words.c_str());
    cairo_fill(pen);
    cairo_restore(pen);
}

double Canvas::text_width(const std::string& words) {
    cairo_text_extents_t extents;
    cairo_text_extents(pen_.get(), words.c_str(), &extents);
    return extents.x_advance;
}

void Canvas::fill(Area area, Colour colour, double opacity) {
    use(colour, opacity);
    cairo_rectangle(pen_.get(), area.left, area.top, area.width, area.height);
    cairo_fill(pen_.get());
}

void Canvas::outline(Area area) {
    use(TextStyle().colour);
    cairo_set_line_width(pen_.get(), 1);
    cairo_rectangle(pen_.get(), area.left - 0.5, area.top - 0.5, area.width + 1, area.height + 1);
    cairo_stroke(pen_.get());
}

void Canvas::line(std::span<const Vec2> points, Colour colour, double width, Area clip) {
    constexpr float far_px = 1e5;  // Cairo's coordinates have 24 bits
    cairo_t* pen = pen_.get();
    cairo_save(pen);
    cairo_rectangle(pen, clip.left, clip.top, clip.width, clip.height);
    cairo_clip(pen);
    for (const Vec2 point : points) {
        if (std::isfinite(point.x + point.y)) {
            cairo_line_to(pen, std::clamp(point.x, -far_px, far_px), std::clamp(point.y, -far_px, far_px));
        } else {
            cairo_new_sub_path(pen);
        }
    }
    use(colour);
    cairo_set_line_width(pen, width);
    cairo_stroke(pen);
    cairo_restore(pen);
}

void Canvas::dot(Vec2 centre, double radius, Colour colour) {
    use(colour);
    cairo_arc(pen_.get(), centre.x, centre.y, radius, 0, two_pi);
    cairo_fill(pen_.get());
}

void Canvas::picture(const Image<Colour>& pixels, Area area) {
    std::vector<uint32_t> packed;
    packed.reserve(pixels.pixel_count());
    for (const Colour c : pixels.plane(0)) packed.push_back(to_byte(c.x) << 16 | to_byte(c.y) << 8 | to_byte(c.z));
    cairo_surface_t* source =
        cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(packed.data()), CAIRO_FORMAT_RGB24,
                                            pixels.width(), pixels.height(), 4 * pixels.width());
    cairo_t* pen = pen_.get();
    cairo_save(pen);
    cairo_translate(pen, area.left, area.top);
    cairo_scale(pen, area.width / pixels.width(), area.height / pixels.height());
    cairo_set_source_surface(pen, source, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(pen), CAIRO_EXTEND_PAD);
    const bool enlarged = area.width >= pixels.width();
    cairo_pattern_set_filter(cairo_get_source(pen), enlarged ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD);
    cairo_rectangle(pen, 0, 0, pixels.width(), pixels.height());
    cairo_fill(pen);
    cairo_restore(pen);
    cairo_surface_destroy(source);
}

std::string Canvas::png() const {
    std::string bytes;
    const auto append = [](void* target, const unsigned char* data, unsigned size) {
        static_cast<std::string*>(target)->append(data, data + size);
        return CAIRO_STATUS_SUCCESS;
    };
    cairo_status_t status = cairo_status(pen_.get());
    if (status == CAIRO_STATUS_SUCCESS) status = cairo_surface_write_to_png_stream(surface_.get(), append, &bytes);
    if (status != CAIRO_STATUS_SUCCESS) {
        throw std::runtime_error(std::string("cannot draw the figure: ") + cairo_status_to_string(status));
    }
    return bytes;
}

}  // namespace echolux
