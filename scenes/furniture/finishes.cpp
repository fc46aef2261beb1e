#include "scenes/furniture/finishes.h"

namespace echolux {
namespace {

using enum MaterialType;
using enum Motif;

constexpr Span any_hue{0, 360}, homely{0, 235}, brown{20, 38}, zero{0, 0}, one{1, 1};

// clang-format off
constexpr Finish table[] = {
    // name           type        motif      repeat hue        saturation    value         infrared lift roughness
    {"paint",         diffuse,    plaster,   2,     homely,    {0.02, 0.17}, {0.76, 0.93}, {0, 0.3}},
    {"white_paint",   diffuse,    none,      1,     {30, 60},  {0, 0.07},    {0.84, 0.92}, zero},
    {"wallpaper",     diffuse,    stripes,   1,     homely,    {0.05, 0.2},  {0.85, 0.98}, {0.2, 0.6}},
    {"brick",         diffuse,    bricks,    1.2,   {8, 25},   {0.15, 0.55}, {0.6, 0.8},   {0.1, 0.3}},
    {"floorboards",   diffuse,    planks,    2,     brown,     {0.25, 0.6},  {0.5, 0.9},   {0.3, 0.7}},
    {"parquet",       plastic,    planks,    1.6,   brown,     {0.35, 0.65}, {0.45, 0.85}, {0.3, 0.7},   {0.06, 0.25}},
    {"tiles",         plastic,    tiles,     2,     {20, 220}, {0, 0.15},    {0.5, 0.92},  {0, 0.2},     {0.04, 0.2}},
    {"linoleum",      plastic,    marble,    1,     {30, 220}, {0.05, 0.25}, {0.55, 0.8},  {0, 0.3},     {0.12, 0.35}},
    {"carpet",        diffuse,    weave,     1,     homely,    {0.03, 0.3},  {0.35, 0.75}, {0.1, 0.7}},
    {"rug",           diffuse,    medallion, 0.7,   homely,    {0.1, 0.6},   {0.5, 0.9},   {0.3, 0.8}},
    {"wood",          diffuse,    grain,     0.8,   brown,     {0.3, 0.65},  {0.35, 0.88}, {0.3, 0.75}},
    {"varnish",       plastic,    grain,     0.8,   {14, 32},  {0.45, 0.7},  {0.3, 0.7},   {0.3, 0.7},   {0.08, 0.3}},
    {"laminate",      diffuse,    none,      1,     homely,    {0, 0.25},    {0.45, 0.92}, {0, 0.3}},
    {"stone",         plastic,    marble,    0.9,   {20, 60},  {0, 0.12},    {0.25, 0.9},  {0, 0.1},     {0.06, 0.25}},
    {"fabric",        diffuse,    weave,     0.4,   homely,    {0.08, 0.6},  {0.3, 0.8},   {0.3, 0.9}},
    {"print",         diffuse,    stripes,   0.5,   any_hue,   {0.15, 0.6},  {0.55, 0.95}, {0.4, 0.9}},
    {"linen",         diffuse,    weave,     0.4,   {30, 220}, {0, 0.1},     {0.88, 0.98}, {0.2, 0.6}},
    {"leather",       plastic,    plaster,   0.2,   {8, 30},   {0.3, 0.7},   {0.15, 0.55}, {0, 0.5},     {0.25, 0.45}},
    {"plastic",       plastic,    none,      1,     any_hue,   {0.2, 0.8},   {0.4, 0.9},   {0.2, 0.8},   {0.15, 0.4}},
    {"ceramic",       plastic,    none,      1,     any_hue,   {0, 0.45},    {0.6, 0.92},  {0, 0.3},     {0.04, 0.15}},
    {"black",         diffuse,    none,      1,     any_hue,   {0, 0.1},     {0.14, 0.26}, {0, 0.03}},
    {"screen",        plastic,    none,      1,     zero,      zero,         {0.05, 0.12}, {0, 0.01},    {0.03, 0.15}},
    {"steel",         metal,      none,      1,     {30, 220}, {0, 0.04},    {0.72, 0.85}, {0, 0.2},     {0.15, 0.4}},
    {"mirror",        mirror,     none,      1,     zero,      zero,         {0.92, 0.97}, zero},
    {"pane",          thin_glass, none,      1,     zero,      zero,         one,          {0, 0.5}},
    {"cardboard",     diffuse,    plaster,   0.5,   {28, 36},  {0.35, 0.5},  {0.6, 0.78},  {0.4, 0.7}},
    {"leaf",          diffuse,    plaster,   0.1,   {85, 135}, {0.5, 0.8},   {0.3, 0.55},  {0.45, 0.65}},
    {"skin",          diffuse,    none,      1,     {16, 28},  {0.25, 0.55}, {0.35, 0.9},  {0.3, 0.5}},
    {"hair",          diffuse,    grain,     0.1,   brown,     {0.2, 0.6},   {0.1, 0.55},  {0.05, 0.3}},
    {"art",           diffuse,    art,       1.2,   zero,      zero,         {0.9, 0.95},  zero},
    {"spines",        diffuse,    spines,    1,     zero,      zero,         {0.9, 0.95},  zero},
};
// clang-format on

}  // namespace

Material Finish::draw(RandomKey key) const {
    constexpr float bright = 0.8F;
    Dice dice(key.with(name));
    const Vec3d hsv{dice.within(hue_deg), dice.within(saturation), dice.within(value)};
    const Vec3 srgb = srgb_from_hsv(hsv.x, hsv.y, hsv.z);
    Color color = Color::from_rgb({linear_from_srgb(srgb.x), linear_from_srgb(srgb.y), linear_from_srgb(srgb.z)});
    color.infrared += dice.within(infrared_lift) * (bright - color.infrared);
    return {.type = type,
            .color = color,
            .texture = motif_texture(motif, dice),
            .texture_repeat = {1 / repeat_m, 1 / repeat_m},
            .roughness = static_cast<float>(dice.within(roughness))};
}

std::span<const Finish> finishes() { return table; }

}  // namespace echolux
