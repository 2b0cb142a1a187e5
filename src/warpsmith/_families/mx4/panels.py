"""Between MXFP4's standard layout and the panels of templates/mx4/panel.h. All tensors are uint8."""

from torch import Tensor

from warpsmith._families.gemm.panels import PanelLayout
from warpsmith.generated.shared.gemm import PANEL_DEPTH
from warpsmith.generated.shared.mx4 import SCALE_GROUP

E2M1_PLACES = ((6, 7, 8, 15), (9, 10, 11, 14), (0, 1, 2, 13), (3, 4, 5, 12))  # as spread() there expects them
_LAYOUT = PanelLayout(PANEL_DEPTH // SCALE_GROUP, E2M1_PLACES)


def to_panels(data: Tensor, scales: Tensor) -> Tensor:
    """From [..., N, K/2] and [..., N, K/32]."""
    return _LAYOUT.pack(data, scales)


def data_of(panels: Tensor, n: int, k: int) -> Tensor:
    return _LAYOUT.data_of(panels, n, k // 2)


def scales_of(panels: Tensor, n: int, k: int) -> Tensor:
    return _LAYOUT.scales_of(panels, n, k // SCALE_GROUP)
