"""The least that MediaPipe can do with a clip: print where the nose is in its first frame."""

import sys

import cv2
from mediapipe.python.solutions.face_mesh import FaceMesh

picture = cv2.cvtColor(cv2.VideoCapture(sys.argv[1]).read()[1], cv2.COLOR_BGR2RGB)
print(FaceMesh().process(picture).multi_face_landmarks[0].landmark[1].x)
