// Generated from specs/adam_step.yaml by build.py. Do not edit.
// The binding of adam_step. What it declines goes to the interpreter, which words every error.

namespace ws {
constexpr int kArguments = 10, kOutputs = 0, kFields = 20, kKeySize = 1;
}

#include "binding/entries.h"
#include "binding/lists.h"

enum class ws::Word : int64_t { uint8, float32, bfloat16 };

void ws::bind(ws::Frame& _call) {
  ws::TensorList params(_call, 0);
  ws::TensorList grads(_call, 1);
  ws::TensorList exp_avgs(_call, 2);
  ws::TensorList exp_avg_sqs(_call, 3);
  const auto step = _call.integer(4);
  const auto lr = _call.real(5);
  const auto beta1 = _call.real(6);
  const auto beta2 = _call.real(7);
  const auto eps = _call.real(8);
  const auto weight_decay = _call.real(9);

  // Sizes.
  const auto dtype = params.first().object ? params.first().dtype : grads.first().object ? grads.first().dtype :
      exp_avgs.first().object ? exp_avgs.first().dtype : exp_avg_sqs.first().object ? exp_avg_sqs.first().dtype :
      ws::Word::float32;
  ws::IntegerList _elements_list(params, [](const ws::Tensor& _item) { return _item.between(0, 0).product(); });
  const auto elements_sum = _elements_list.sum, elements_min = _elements_list.least, elements_max = _elements_list.most;
  const auto T = params.length();

  // Checks.
  _call.require(step >= 1);
  _call.require((0 <= beta1 && beta1 < 1) && (0 <= beta2 && beta2 < 1));
  _call.require(elements_sum < 1 * ws::power_of_2(40));
  _call.require(params.length() == (T));
  _call.require(grads.length() == (T));
  _call.require(exp_avgs.length() == (T));
  _call.require(exp_avg_sqs.length() == (T));
  params.check_each(1, true, [&](int64_t _i) {
    const auto _elements_dims = params[_i].between(0, 0);
    _call.expect(params[_i], {dtype}, _elements_dims, {});
  });
  grads.check_each(1, false, [&](int64_t _i) {
    const auto _elements_dims = params[_i].between(0, 0);
    _call.expect(grads[_i], {dtype}, _elements_dims, {});
  });
  exp_avgs.check_each(1, true, [&](int64_t _i) {
    const auto _elements_dims = params[_i].between(0, 0);
    _call.expect(exp_avgs[_i], {dtype}, _elements_dims, {});
  });
  exp_avg_sqs.check_each(1, true, [&](int64_t _i) {
    const auto _elements_dims = params[_i].between(0, 0);
    _call.expect(exp_avg_sqs[_i], {dtype}, _elements_dims, {});
  });

  // The best kernel that the rules allow at these exact sizes.
  if (!_call.plan({dtype})) return;
  while (_call.next_kernel()) {
    if (!_call.take_kernel()) return;

    return _call.launch({params.items(), params.length(), grads.items(), grads.length(), exp_avgs.items(),
        exp_avgs.length(), exp_avg_sqs.items(), exp_avg_sqs.length(), ws::select(ws::is_none(lr), 0.0, lr),
        ws::select(ws::is_none(beta1), 0.0, beta1), ws::select(ws::is_none(beta2), 0.0, beta2),
        ws::select(ws::is_none(eps), 0.0, eps), ws::select(ws::is_none(weight_decay), 0.0, weight_decay), step,
        _elements_list.items(), _elements_list.length(), T, elements_sum, elements_min, elements_max});
  }
}
