"""Tell the core how its terms are printed and spelled, since it imports none of that itself."""

import sys

from svmlib.proof import comparing, spelling, syntax
from svmlib.proof.core.variables import front
from svmlib.proof.evaluation import evaluator, points
from svmlib.proof.printing import display, latex, line_breaks, names, text, to_sympy

vars(front).update(
    text=text.text,
    latex=latex.latex,
    bundle=display.formula_bundle,
    to_sympy=to_sympy.to_sympy,
    compared=comparing.refuse_question_of_value,
    operate=syntax.operate,
    reflect=syntax.reflect,
    order=syntax.order,
    call=syntax.call,
    subscript=syntax.subscript,
    transposed=syntax.transposed,
    subs=syntax.subs,
    ill_typed=spelling.ill_typed,
    caret=spelling.caret,
    unordered=spelling.unordered,
    not_a_bool=spelling.not_a_bool,
    not_an_array=spelling.not_an_array,
    not_a_python_value=spelling.not_a_python_value,
    not_sympy=spelling.not_sympy,
)
spelling.advise_in_notebook()

# Released import paths, such as svmlib.proof.latex.
for _module in (evaluator, points, display, latex, line_breaks, names, text, to_sympy):
    _name = _module.__name__.rpartition(".")[2]
    sys.modules[f"svmlib.proof.{_name}"] = _module
    setattr(sys.modules["svmlib.proof"], _name, _module)
