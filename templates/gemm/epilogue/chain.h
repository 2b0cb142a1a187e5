// An epilogue is a functor with its operands, or a chain of those. Every kernel, and split-K, applies it to
// the accumulators in float32, and rounds what comes out once. docs/gemm.md is the manual.
#pragma once

#include <utility>

#include "gemm/epilogue/operands.h"
#include "primitives/warp.h"

namespace ws::gemm {

/// Which element of the output a functor computes. It may lie past an edge, and is then dropped.
struct Place {
  int group, row, column;
};

template <size_t kIndex, class T>
struct Item {
  T value;
};

template <class Indices, class... Types>
struct Items;
template <size_t... kIndices, class... Types>
struct Items<std::index_sequence<kIndices...>, Types...> : Item<kIndices, Types>... {};

template <size_t kIndex, class T>
WS_HOST_DEVICE const T& item(const Item<kIndex, T>& items) {
  return items.value;
}

template <size_t kIndex, class T>
WS_HOST_DEVICE T& item(Item<kIndex, T>& items) {
  return items.value;
}

// An epilogue, and the dense [batches][m][width] tensors that it fills. FP8 with `block_scales` is quantised.
template <class Chain, class Element, int kCount, bool kInBlocks = false>
struct Result {
  using Epilogue = Chain;
  using Out = Element;
  static constexpr int kOutputs = kCount;
  static constexpr bool kQuantizes = kInBlocks;

  Chain epilogue;
  Out* outputs[kOutputs];
  float* block_scales = nullptr;  // for each 1 x 128

  // What the stagers leave in shared memory. The tile's place waits there too, which spares the mainloop's
  // registers.
  template <class Tile>
  struct Staged {
    typename Chain::template Staged<Tile> operands;
    Window window;
  };

  template <class Tile, class Threads>
  WS_DEVICE void stage(Staged<Tile>& staged, const Shape& shape, const Window& window,
                       Threads stagers) const {
    if (stagers.index == 0) staged.window = window;
    epilogue.template stage<Tile>(staged.operands, shape, window, stagers);
  }

  static WS_DEVICE float part_of(float value, int) { return value; }
  static WS_DEVICE float part_of(Pair value, int output) { return output ? value.second : value.first; }

  // To two neighbouring elements, of which the first has an even index.
  static WS_DEVICE void store_two(Out* to, float first, float second) {
    if constexpr (sizeof(Out) == 2) {
      *reinterpret_cast<uint32_t*>(to) = backend::narrow_pair(first, second, Out{});
    } else if constexpr (sizeof(Out) == 1) {
      *reinterpret_cast<uint16_t*>(to) = saturate_pair(first, second, Out{});
    } else {
      *reinterpret_cast<Pair*>(to) = {first, second};
    }
  }

  static WS_HOST_DEVICE bool has_whole_lines(const Shape& shape) {
    return shape.width() % kPerLine<Out> == 0;
  }

  WS_DEVICE Out* row(const Shape& shape, int output, int slab, int index) const {
    return outputs[output] + (int64_t{slab} * shape.m + index) * shape.width();
  }

  // By one warp.
  WS_DEVICE void clear(const Shape& shape, int batch, Range rows) const {
    WS_UNROLL
    for (int output = 0; output < kOutputs; ++output) {
      Out *const begin = row(shape, output, batch, rows.begin), *const end =
                                                                    row(shape, output, batch, rows.end);
      has_whole_lines(shape) ? fill_with_zeros<Line>(begin, end) : fill_with_zeros<Out>(begin, end);
    }
  }

 private:
  template <class Piece>
  static WS_DEVICE void fill_with_zeros(Out* begin, Out* end) {
    for (Piece* piece = reinterpret_cast<Piece*>(begin) + lane_index(); piece < reinterpret_cast<Piece*>(end);
         piece += kWarpSize)
      *piece = {};
  }
};

template <class Earlier, bool kOptional, class Functor, class Indices, class... Operands>
struct Link;

template <class Operand, class = void>
constexpr bool kIsOperand = false;
template <class Operand>
constexpr bool kIsOperand<Operand, std::void_t<typename Operand::template Value<false>>> = true;

// For HIP, std::invoke_result is host code, which cannot name a device function.
template <class Earlier, class Functor, class... Operands>
using Applied = decltype(std::declval<const Functor&>()(
    std::declval<typename Earlier::Value>(), Place{},
    std::declval<typename Operands::template Value<Earlier::kHoldsColumns>>()...));

// What a functor returns for what `Earlier` gives it, or void if it cannot take that.
template <class Always, class Earlier, class Functor, class... Operands>
struct Returned {
  using Type = void;
};
template <class Earlier, class Functor, class... Operands>
struct Returned<std::void_t<Applied<Earlier, Functor, Operands...>>, Earlier, Functor, Operands...> {
  using Type = Applied<Earlier, Functor, Operands...>;
};

// Stands for an epilogue that a static_assert has refused, so that no other error follows.
struct Refused {
  template <class... Anything>
  Refused then(const Anything&...) const {
    return {};
  }
  template <class... Anything>
  Refused then_if(const Anything&...) const {
    return {};
  }
  template <class... Anything>
  Refused into(const Anything&...) const {
    return {};
  }
};

template <class Self>
struct Chain {
  /// Goes on with `functor(value, place, a float for each operand)`.
  template <class Functor, class... Operands>
  auto then(Functor functor, Operands... operands) const {
    return linked<false>(true, functor, operands...);
  }

  /// The same if `is_on`, which is asked once for many elements. The functor returns the type that it takes.
  template <class Functor, class... Operands>
  auto then_if(bool is_on, Functor functor, Operands... operands) const {
    return linked<true>(is_on, functor, operands...);
  }

  /// Where the values go: one output for a float, and two of one dtype for a Pair.
  template <class Out, class... More>
  auto into(Out* first, More*... more) const {
    constexpr int kOutputs = kSame<typename Self::Value, Pair> ? 2 : 1;
    constexpr bool kFits =
        1 + sizeof...(More) == kOutputs && (... && kSame<More, Out>) && kOneOf<Out, float, float16, bfloat16>;
    static_assert(kFits,
                  "an epilogue goes into one output if it ends with a float, and into two if with a Pair. "
                  "They have one dtype: float32, float16 or bfloat16");
    if constexpr (kFits) {
      return Result<Self, Out, kOutputs>{static_cast<const Self&>(*this), {first, more...}};
    } else {
      return Refused{};
    }
  }

 private:
  template <bool kOptional, class Functor, class... Operands>
  auto linked(bool is_on, Functor functor, Operands... operands) const {
    using Value = typename Returned<void, Self, Functor, Operands...>::Type;
    constexpr bool kFits = kOptional ? kSame<Value, typename Self::Value> : kOneOf<Value, float, Pair>;
    static_assert(kFits,
                  "an epilogue's functor needs `float operator()(float value, Place, a float for each "
                  "PerRow, PerColumn and PerElement) const`. While columns are paired, the value and each "
                  "PerColumn are a Pair. It may return a Pair, and after then_if() returns what it takes");
    if constexpr (kFits) {
      return Link<Self, kOptional, Functor, std::index_sequence_for<Operands...>, Operands...>{
          {}, static_cast<const Self&>(*this), functor, {{operands}...}, is_on};
    } else {
      return Refused{};
    }
  }
};

// The start of a chain.
template <bool kPairs>
struct Accumulators : Chain<Accumulators<kPairs>> {
  static constexpr bool kPaired = kPairs, kHoldsColumns = kPairs;
  using Accumulator = std::conditional_t<kPairs, Pair, float>;
  using Value = Accumulator;
  static constexpr int kLinks = 0;
  static constexpr bool kMayBeShort = true;

  Pairing columns;

  WS_HOST_DEVICE Pairing pairing() const { return columns; }
  bool is_short() const { return true; }

  template <class Tile>
  struct Staged {};

  template <class Tile, class Threads>
  WS_DEVICE void stage(Staged<Tile>&, const Shape&, const Window&, Threads) const {}

  template <bool, class Tile, int kCount, class CellOf>
  WS_DEVICE auto apply(const Staged<Tile>&, const Shape&, const Window&, const Array<Value, kCount>& values,
                       CellOf, bool = false) const {
    return values;
  }
};

template <class Earlier, bool kOptional, class Functor, size_t... kIndices, class... Operands>
struct Link<Earlier, kOptional, Functor, std::index_sequence<kIndices...>, Operands...>
    : Chain<Link<Earlier, kOptional, Functor, std::index_sequence<kIndices...>, Operands...>> {
  using Accumulator = typename Earlier::Accumulator;
  using Value = typename Returned<void, Earlier, Functor, Operands...>::Type;
  static constexpr bool kPaired = Earlier::kPaired;
  // The value is still two columns, and not two outputs.
  static constexpr bool kHoldsColumns = Earlier::kHoldsColumns && kSame<Value, Pair>;
  static constexpr int kLinks = Earlier::kLinks + 1;
  static constexpr bool kMayBeShort = kLinks == 1 || (kOptional && Earlier::kMayBeShort);

  Earlier earlier;
  Functor functor;
  Items<std::index_sequence<kIndices...>, Operands...> operands;
  bool is_on;

  WS_HOST_DEVICE Pairing pairing() const { return earlier.pairing(); }
  // A short chain has no link on but its first, and so is worth unrolling over a whole tile.
  bool is_short() const { return kLinks == 1 || (!is_on && earlier.is_short()); }

  template <class Tile>
  struct Staged : Earlier::template Staged<Tile> {
    Items<std::index_sequence<kIndices...>,
          typename Operands::template Staged<Tile, Earlier::kHoldsColumns>...>
        own;
  };

  template <class Tile, class Threads>
  WS_DEVICE void stage(Staged<Tile>& staged, const Shape& shape, const Window& window,
                       Threads stagers) const {
    earlier.template stage<Tile>(staged, shape, window, stagers);
    if (kOptional && !is_on) return;
    (..., item<kIndices>(operands).template stage<Tile>(item<kIndices>(staged.own), shape, window, stagers));
  }

  // To the accumulators of several cells of a tile. With kInTwos, cells 2i and 2i + 1 are neighbours.
  template <bool kInTwos, class Tile, int kCount, class CellOf>
  WS_DEVICE Array<Value, kCount> apply(const Staged<Tile>& staged, const Shape& shape, const Window& window,
                                       const Array<Accumulator, kCount>& accumulators, CellOf cell_of,
                                       bool is_short = false) const {
    const auto values =
        earlier.template apply<kInTwos, Tile>(staged, shape, window, accumulators, cell_of, is_short);
    if constexpr (kOptional) {
      if ((is_short && kLinks > 1) || !is_on) return values;
    }
    return each(window, cell_of, values,
                item<kIndices>(operands).template read<kCount, kInTwos>(item<kIndices>(staged.own), shape,
                                                                        window, cell_of)...);
  }

 private:
  template <class CellOf, int kCount, class... Types>
  WS_DEVICE auto each(const Window& window, CellOf cell_of,
                      const Array<typename Earlier::Value, kCount>& values,
                      const Array<Types, kCount>&... given) const {
    Array<Value, kCount> results;
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Place place{window.group, window.top + cell_of(i).row, window.left + cell_of(i).column};
      results[i] = functor(values[i], place, given[i]...);
    }
    return results;
  }
};

/// An epilogue that starts from each accumulator.
inline Accumulators<false> accumulators() { return {{}, Pairing::none}; }

/// One that starts from the accumulators of two columns, so that the output is half as wide.
inline Accumulators<true> pairs(Pairing pairing) { return {{}, pairing}; }

}  // namespace ws::gemm
