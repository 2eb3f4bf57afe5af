import typer

from tabia.cli.options import EvalPath, Json


def lint(eval_path: EvalPath, as_json: Json = False) -> None:
    """Find faults in an eval's prompts, with no model call.

    Exits 1 if there is a finding that no arm waives.
    """
    from tabia.commands.lint import lint_eval
    from tabia.files.evals import load_eval
    from tabia.results.writer import print_without_report

    result = lint_eval(load_eval(eval_path))
    print_without_report(result, as_json=as_json)
    raise typer.Exit(result.exit_code)
