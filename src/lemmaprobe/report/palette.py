"""The colours of every plot. The series colours stay apart under the common colour blindnesses."""

INK = "#1d2329"
MUTED = "#5a646e"
GRID = "#e6e8eb"
SERIES = ["#1f5f9e", "#c85a00", "#00846a", "#a8508a", "#8a6d00", "#4a9fd0", "#444444"]
