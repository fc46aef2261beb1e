#include "scenes/furniture/catalogue.h"

#include "scenes/classes.h"
#include "scenes/furniture/makers.h"

namespace echolux {

Piece FurnitureKind::build(Vec3d size_m, int style, const std::optional<Material>& main) const {
    Workshop shop(*this, size_m, style, main);
    make(shop);
    return shop.finish();
}

std::span<const FurnitureKind> furniture_kinds() {
    using Finishes = std::initializer_list<std::string_view>;
    static const Finishes upholstery{"fabric", "fabric", "fabric", "leather"}, cloth{"fabric", "print", "linen"};
    static const Finishes timber{"wood", "wood", "varnish", "laminate", "white_paint"};
    // clang-format off
    static const FurnitureKind table[] = {
        {"sofa",         nyu40("sofa"),           make::sofa,          {1.6, 0.78, 0.85},  {2.4, 0.92, 1},     upholstery},
        {"armchair",     nyu40("chair"),          make::sofa,          {0.78, 0.78, 0.78}, {0.95, 1, 0.9},     upholstery},
        {"chair",        nyu40("chair"),          make::chair,         {0.42, 0.82, 0.44}, {0.48, 0.98, 0.5},  timber},
        {"office_chair", nyu40("chair"),          make::office_chair,  {0.58, 0.95, 0.58}, {0.64, 1.2, 0.64},  {"black", "fabric", "leather"}},
        {"stool",        nyu40("otherfurniture"), make::stool,         {0.34, 0.45, 0.34}, {0.4, 0.72, 0.4},   timber},
        {"bed",          nyu40("bed"),            make::bed,           {1, 0.85, 2.05},    {1.9, 1.25, 2.2},   cloth},
        {"hospital_bed", nyu40("bed"),            make::hospital_bed,  {1, 1, 2.1},        {1.1, 1.15, 2.25},  {"linen"}},
        {"table",        nyu40("table"),          make::table,         {1.1, 0.73, 0.75},  {1.9, 0.77, 0.95},  timber},
        {"coffee_table", nyu40("table"),          make::table,         {0.8, 0.36, 0.5},   {1.25, 0.46, 0.65}, timber},
        {"side_table",   nyu40("table"),          make::round_table,   {0.42, 0.48, 0.42}, {0.55, 0.65, 0.55}, timber},
        {"desk",         nyu40("desk"),           make::desk,          {1.15, 0.72, 0.6},  {1.7, 0.76, 0.8},   timber},
        {"night_stand",  nyu40("night_stand"),    make::drawers,       {0.4, 0.45, 0.36},  {0.52, 0.62, 0.44}, timber},
        {"dresser",      nyu40("dresser"),        make::drawers,       {0.8, 0.75, 0.42},  {1.4, 1.15, 0.5},   timber},
        {"cabinet",      nyu40("cabinet"),        make::cupboard,      {0.8, 0.7, 0.38},   {1.6, 1.1, 0.48},   timber},
        {"low_cabinet",  nyu40("cabinet"),        make::cupboard,      {1.3, 0.42, 0.38},  {1.9, 0.58, 0.46},  timber},
        {"wardrobe",     nyu40("cabinet"),        make::cupboard,      {0.9, 1.85, 0.52},  {1.9, 2.2, 0.62},   timber},
        {"wall_cabinet", nyu40("cabinet"),        make::wall_cabinet,  {0.8, 0.6, 0.32},   {1.8, 0.75, 0.36},  timber},
        {"counter",      nyu40("counter"),        make::counter,       {1.4, 0.88, 0.6},   {3, 0.92, 0.64},    timber},
        {"refrigerator", nyu40("refrigerator"),   make::refrigerator,  {0.58, 1.5, 0.62},  {0.85, 1.95, 0.7},  {"white_paint", "steel"}},
        {"bookshelf",    nyu40("bookshelf"),      make::bookshelf,     {0.7, 1.1, 0.28},   {1.4, 2.1, 0.36},   timber},
        {"wall_shelf",   nyu40("shelves"),        make::wall_shelf,    {0.6, 0.14, 0.22},  {1.2, 0.18, 0.28},  timber},
        {"door",         nyu40("door"),           make::door,          {0.85, 2.02, 0.18}, {1, 2.12, 0.18},    timber},
        {"window",       nyu40("window"),         make::window,        {0.8, 1, 0.12},     {2.1, 1.35, 0.12},  {"white_paint", "white_paint", "wood"}},
        {"curtain",      nyu40("curtain"),        make::curtain,       {0.3, 2, 0.08},     {0.55, 2.2, 0.11},  cloth},
        {"blinds",       nyu40("blinds"),         make::blinds,        {0.8, 0.4, 0.04},   {2.1, 1.2, 0.04},   {"white_paint", "wood"}},
        {"radiator",     nyu40("otherstructure"), make::radiator,      {0.6, 0.5, 0.08},   {1.2, 0.65, 0.11},  {"white_paint"}},
        {"picture",      nyu40("picture"),        make::framed,        {0.35, 0.35, 0.03}, {1.1, 0.8, 0.04},   {"art"}},
        {"mirror",       nyu40("mirror"),         make::framed,        {0.45, 0.6, 0.03},  {1, 1.2, 0.04},     {"mirror"}},
        {"whiteboard",   nyu40("whiteboard"),     make::framed,        {1.1, 0.85, 0.03},  {1.9, 1.15, 0.03},  {"white_paint"}},
        {"rug",          nyu40("floor_mat"),      make::rug,           {1.3, 0.008, 0.9},  {2.2, 0.015, 1.4},  {"rug", "rug", "print", "carpet"}},
        {"floor_lamp",   nyu40("lamp"),           make::standing_lamp, {0.36, 1.4, 0.36},  {0.48, 1.75, 0.48}, {"black", "steel", "wood"}},
        {"table_lamp",   nyu40("lamp"),           make::standing_lamp, {0.2, 0.35, 0.2},   {0.3, 0.52, 0.3},   {"ceramic", "black", "wood"}},
        {"ceiling_lamp", nyu40("lamp"),           make::ceiling_lamp,  {0.35, 0.05, 0.35}, {0.9, 0.09, 0.6},   {"white_paint"}},
        {"pendant_lamp", nyu40("lamp"),           make::pendant_lamp,  {0.32, 0.35, 0.32}, {0.5, 0.5, 0.5},    {"black", "laminate", "linen"}},
        {"television",   nyu40("television"),     make::screen,        {0.9, 0.6, 0.2},    {1.25, 0.78, 0.24}, {"screen"}},
        {"monitor",      nyu40("television"),     make::screen,        {0.48, 0.4, 0.16},  {0.62, 0.48, 0.2},  {"screen"}},
        {"plant",        nyu40("otherprop"),      make::plant,         {0.5, 0.8, 0.5},    {0.75, 1.6, 0.75},  {"leaf"}},
        {"small_plant",  nyu40("otherprop"),      make::plant,         {0.18, 0.22, 0.18}, {0.3, 0.45, 0.3},   {"leaf"}},
        {"vase",         nyu40("otherprop"),      make::vase,          {0.1, 0.16, 0.1},   {0.18, 0.36, 0.18}, {"ceramic"}},
        {"bottle",       nyu40("otherprop"),      make::bottle,        {0.06, 0.18, 0.06}, {0.09, 0.32, 0.09}, {"plastic", "steel"}},
        {"bowl",         nyu40("otherprop"),      make::vessel,        {0.15, 0.05, 0.15}, {0.28, 0.11, 0.28}, {"ceramic", "wood", "steel"}},
        {"cup",          nyu40("otherprop"),      make::vessel,        {0.07, 0.08, 0.07}, {0.09, 0.12, 0.09}, {"ceramic"}},
        {"bin",          nyu40("otherprop"),      make::vessel,        {0.24, 0.3, 0.24},  {0.34, 0.55, 0.34}, {"plastic", "black", "steel"}},
        {"books",        nyu40("books"),          make::books,         {0.12, 0.19, 0.14}, {0.5, 0.27, 0.2},   {"spines"}},
        {"paper",        nyu40("paper"),          make::carton,        {0.21, 0.003, 0.28}, {0.22, 0.03, 0.3}, {"white_paint", "art"}},
        {"carton",       nyu40("box"),            make::carton,        {0.25, 0.18, 0.22}, {0.6, 0.5, 0.45},   {"cardboard"}},
        {"small_box",    nyu40("box"),            make::carton,        {0.1, 0.06, 0.08},  {0.28, 0.22, 0.2},  {"cardboard", "laminate", "art"}},
        {"pillow",       nyu40("pillow"),         make::pillow,        {0.45, 0.12, 0.32}, {0.65, 0.16, 0.4},  cloth},
        {"cushion",      nyu40("pillow"),         make::pillow,        {0.36, 0.32, 0.13}, {0.45, 0.4, 0.16},  cloth},
        {"bag",          nyu40("bag"),            make::bag,           {0.28, 0.35, 0.14}, {0.45, 0.55, 0.24}, {"fabric", "black", "leather"}},
        {"drip_stand",   nyu40("otherprop"),      make::drip_stand,    {0.45, 1.7, 0.45},  {0.5, 1.95, 0.5},   {"steel"}},
        {"person",       nyu40("person"),         make::person,        {0.56, 1.5, 0.5},   {0.7, 1.92, 0.7},   {"fabric", "print", "black"}},
        {"patient",      nyu40("person"),         make::patient,       {0.56, 0.22, 1.55}, {0.66, 0.26, 1.85}, {"linen", "print"}},
    };
    // clang-format on
    return table;
}

}  // namespace echolux
