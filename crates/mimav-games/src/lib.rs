//! Ready-made games for mimav: board games, a dice game and the classic synthetic models.

#[cfg(feature = "chess")]
pub mod chess;
pub mod connect_four;
pub mod kalah;
pub mod pig;
pub mod qubic;
pub mod synthetic;
pub mod tic_tac_toe;
