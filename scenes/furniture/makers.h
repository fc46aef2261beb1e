#pragma once

#include "scenes/furniture/workshop.h"

/// One function for each way of making a piece; catalogue.cpp gives them names and sizes.
namespace echolux::make {

using Stock = Workshop::Stock;

// seating.cpp
void sofa(Workshop& shop);
void chair(Workshop& shop);
void office_chair(Workshop& shop);
void stool(Workshop& shop);
void bed(Workshop& shop);
void hospital_bed(Workshop& shop);

// storage.cpp
void table(Workshop& shop);
void round_table(Workshop& shop);
void desk(Workshop& shop);
void drawers(Workshop& shop);
void cupboard(Workshop& shop);
void wall_cabinet(Workshop& shop);
void counter(Workshop& shop);
void refrigerator(Workshop& shop);
void bookshelf(Workshop& shop);
void wall_shelf(Workshop& shop);

// fittings.cpp
void door(Workshop& shop);
void window(Workshop& shop);
void curtain(Workshop& shop);
void blinds(Workshop& shop);
void radiator(Workshop& shop);
void framed(Workshop& shop);
void rug(Workshop& shop);
void standing_lamp(Workshop& shop);
void ceiling_lamp(Workshop& shop);
void pendant_lamp(Workshop& shop);

// props.cpp
void screen(Workshop& shop);
void plant(Workshop& shop);
void vase(Workshop& shop);
void bottle(Workshop& shop);
void vessel(Workshop& shop);
void books(Workshop& shop);
void carton(Workshop& shop);
void pillow(Workshop& shop);
void bag(Workshop& shop);
void drip_stand(Workshop& shop);
void person(Workshop& shop);
void patient(Workshop& shop);

}  // namespace echolux::make
