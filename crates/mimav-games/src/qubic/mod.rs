//! Qubic: four in a row in a 4×4×4 cube.
