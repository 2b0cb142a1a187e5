// Division by a number that the host knows. A block divides several times on the way to its first load, and
// the GPU takes some 200 cycles for each.
#pragma once

#include "primitives/numeric.h"

namespace ws::gemm {

// Of dividends below 2^31.
class Divisor {
 public:
  struct Division {
    uint32_t quotient, remainder;
  };

  explicit Divisor(int64_t value) : value_(static_cast<uint32_t>(max<int64_t>(value, 1))) {
    while (uint64_t{1} << (shift_ - 31) < value_) ++shift_;
    multiplier_ = static_cast<uint32_t>(((uint64_t{1} << shift_) + value_ - 1) / value_);
  }

  WS_HOST_DEVICE uint32_t value() const { return value_; }

  WS_DEVICE Division divide(uint32_t dividend) const {
    const auto quotient = static_cast<uint32_t>(uint64_t{dividend} * multiplier_ >> shift_);
    return {quotient, dividend - quotient * value_};
  }

 private:
  uint32_t value_, multiplier_, shift_ = 31;
};

}  // namespace ws::gemm
