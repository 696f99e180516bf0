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
    dis = flows.opencv_side(cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM), 10)
    pairs = flows.face_pairs(side, seeds=2)
    for kind, is_subtle in (("subtle", True), ("broad", False)):
        chosen = [pair for size_px, pair in pairs if (size_px <= SUBTLE_PX) == is_subtle]
        work = f"TV-L1, face, {side} px, {kind}"
        ours, by_dis, by_tvl1, in_wasm = flows.race([native, dis, opencv, wasm], chosen)
        flows.report_flow(work, "OpenCV TV-L1", [ours, by_tvl1], 60, 1)
        flows.report_flow(f"{work}, in wasm", "OpenCV TV-L1, native", [in_wasm, by_tvl1], 25, 1)
        flows.report_flow(work, "OpenCV DIS, medium", [ours, by_dis], 1.2, 1)

for name, pair in flows.scenes().items():
    results = flows.race([native, opencv], [pair])
    flows.report_flow(
        f"TV-L1, Middlebury {name}", "OpenCV TV-L1", results, 10, SCENE_ERROR_ALLOWANCE
    )
