"""TV-L1 beside OpenCV's, and beside DIS, its fastest method of like accuracy."""

import cv2
from support import flows

SUBTLE_PX = 1.2
SCENE_ERROR_ALLOWANCE = 1.1

cv2.setNumThreads(1)
native = flows.native_side(flows.TVL1, 10)
wasm = flows.program_side(flows.wasm_commands()["ours"], flows.TVL1)
opencv = flows.opencv_side(cv2.optflow.DualTVL1OpticalFlow_create(), 1)

for side in (112, 224):
    # It keeps what it worked out from the first size that it saw.
    dis = flows.opencv_side(cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM), 10)
    pairs = flows.face_pairs(side, seeds=2)
    for kind, is_subtle in (("subtle", True), ("broad", False)):
        chosen = [pair for size_px, pair in pairs if (size_px <= SUBTLE_PX) == is_subtle]
        work = f"TV-L1, face, {side} px, {kind}"
        flows.report_flow(work, "OpenCV DIS, medium", flows.race([native, dis], chosen), 1.2, 1)
        # OpenCV's TV-L1 takes so long that it gets one pair of each amplitude.
        ours, in_wasm, theirs = flows.race([native, wasm, opencv], chosen[::2])
        flows.report_flow(work, "OpenCV TV-L1", [ours, theirs], 60, 1)
        flows.report_flow(f"{work}, in wasm", "OpenCV TV-L1, native", [in_wasm, theirs], 25, 1)

for name, pair in flows.scenes().items():
    results = flows.race([native, opencv], [pair])
    flows.report_flow(
        f"TV-L1, Middlebury {name}", "OpenCV TV-L1", results, 10, SCENE_ERROR_ALLOWANCE
    )
