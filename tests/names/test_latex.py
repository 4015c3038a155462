import pytest

from uptake.names.latex import plain_text


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"s$\textbf{A}$mpling", "sAmpling"),
        (r"\underline{\textbf{T}}idy {\bf B}atch", "Tidy Batch"),
        ("**T**idy *batch*", "Tidy batch"),
        (r"R$^3$ and R³", "R3 and R3"),
        (r"$\pi_\texttt{RL}$", "πRL"),
        (r"$A$*-PO beats $A$*-PO", "A*-PO beats A*-PO"),
        (r"\textcolor{red}{TBO}~\citep{x} gains 5\%", "TBO gains 5%"),
        (r"\method{} Wins", "… Wins"),
        ("Self‑Play—fast", "Self-Play -- fast"),
    ],
)
def test_gives_what_a_reader_sees(written, read):
    assert plain_text(written) == read
