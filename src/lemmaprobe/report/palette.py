"""The colours of every plot. The series colours stay apart under the common colour blindnesses."""

INK = "#1d2329"
MUTED = "#5a646e"
GRID = "#e6e8eb"
SERIES = ["#1f5f9e", "#c85a00", "#00846a", "#a8508a", "#8a6d00", "#4a9fd0", "#444444"]
SERIES_ON_DARK = ["#7db7f0", "#ffa45c", "#4fd1b0", "#e59bc9", "#d9bd4e", "#a5dcf7", "#c4c4c4"]
