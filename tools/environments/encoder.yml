# An FFmpeg with x264, which only writes the benchmarks' clips.
channels: [conda-forge, nodefaults]
dependencies:
  - ffmpeg=9.0.2=gpl*
