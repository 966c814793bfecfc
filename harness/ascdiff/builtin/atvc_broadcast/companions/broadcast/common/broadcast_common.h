// The IDs of the two patterns that ATVC's host tiling chooses between.
#pragma once

namespace ATVC::AB_PATTERN {
enum : int { AB = 11, ABA = 20 };
}
