"""The board as a drawing."""

import chess

from tabia.games.chess.board import side
from tabia.games.drawing import Drawing, Piece, Row


def picture(board: chess.Board, bottom: chess.Color, caption: str) -> Drawing:
    """The last move's squares are marked, if the board knows it."""
    moved = (board.peek().from_square, board.peek().to_square) if board.move_stack else ()
    from_a8 = [chess.square_mirror(square) for square in chess.SQUARES]
    squares = from_a8 if bottom == chess.WHITE else from_a8[::-1]
    pieces = [_square(board, square, square in moved) for square in squares]
    return Drawing(tuple(Row("", tuple(pieces[start : start + 8])) for start in range(0, 64, 8)), caption)


def _square(board: chess.Board, square: chess.Square, marked: bool) -> Piece:
    piece = board.piece_at(square)
    return Piece(
        "square",
        piece.unicode_symbol() if piece else None,
        label=chess.square_name(square),
        note=f"{chess.COLOR_NAMES[piece.color]} {chess.piece_name(piece.piece_type)}" if piece else "",
        marked=marked,
    )


def to_move(board: chess.Board) -> str:
    return f"{side(board.turn)} to move{', in check' if board.is_check() else ''}"
