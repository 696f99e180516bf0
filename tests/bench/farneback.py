"""Farneback's flow beside OpenCV's, and in wasm beside OpenCV.js's, with the same settings."""

import cv2
from support import flows

GOAL, ERROR_ALLOWANCE = 3, 1.05

cv2.setNumThreads(1)
opencv = cv2.FarnebackOpticalFlow_create(3, 0.5, False, 15, 3, 5, 1.2, 0)
native_sides = [flows.native_side(flows.FARNEBACK, 8), flows.opencv_side(opencv, 8)]
commands = flows.wasm_commands()
wasm_sides = [flows.program_side(commands[name], flows.FARNEBACK) for name in ("ours", "opencv")]

for side in (112, 224):
    pairs = [pair for _, pair in flows.face_pairs(side, seeds=1)]
    work = f"Farneback, face, {side} px"
    flows.report_flow(work, "OpenCV", flows.race(native_sides, pairs), GOAL, ERROR_ALLOWANCE)
    results = flows.race(wasm_sides, pairs[1::2])
    flows.report_flow(f"{work}, in wasm", "OpenCV.js", results, GOAL, ERROR_ALLOWANCE)

for name, pair in flows.scenes().items():
    work = f"Farneback, Middlebury {name}"
    flows.report_flow(work, "OpenCV", flows.race(native_sides, [pair]), GOAL, ERROR_ALLOWANCE)
    results = flows.race(wasm_sides, [pair])
    flows.report_flow(f"{work}, in wasm", "OpenCV.js", results, GOAL, ERROR_ALLOWANCE)
