"""The `ifkit` command."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ifkit import __version__
from ifkit._base.logs import silence_tensorflow
from ifkit._base.validation import choose
from ifkit.datasets import downloads
from ifkit.io import write_table
from ifkit.io.pretrained import inception_weights
from ifkit.studies import STUDIES, records, run_study

DOWNLOADS = dict.fromkeys([*downloads.SOURCES, "inception"])


def fetch(arguments: argparse.Namespace) -> None:
    names = arguments.names or list(DOWNLOADS)
    for name in names:
        choose("data set", name, DOWNLOADS)
    for name in names:
        if name == "inception":
            folder = inception_weights().parent
        elif arguments.originals:
            folder = downloads.fetch_originals(name)
        else:
            folder = downloads.fetch(name, arguments.mirror, arguments.small)
        print(f"{name}: ready in {folder}")


def study(arguments: argparse.Namespace) -> None:
    silence_tensorflow()
    chosen = choose("study", arguments.name, STUDIES)
    names = "jobs", "toy", "fresh", "publish", "full", "cluster"
    options = {name: getattr(arguments, name) for name in names}
    rows = run_study(chosen, arguments.out, **options)
    print(f"{chosen.name}: {rows.run.nunique()} runs, in {arguments.out}")
    if arguments.publish:
        print(f"published in {records.PUBLISHED}")


def notebooks(arguments: argparse.Namespace) -> None:
    from ifkit.course.editions import write_notebooks

    options = arguments.solutions, arguments.repository
    written, kept = write_notebooks(arguments.folder, *options)
    print(f"wrote {len(written)} notebooks in {arguments.folder}")
    if kept:
        print(f"left {len(kept)} that were there already; delete one to get it anew")


def mark(arguments: argparse.Namespace) -> None:
    from ifkit.course import marking

    if arguments.out.exists() or arguments.out.suffix.lower() != ".csv":
        raise ValueError(f"--out must name a new .csv file, not {arguments.out}")
    marks = marking.mark(arguments.folder, arguments.seconds)
    write_table(marks, arguments.out)
    print(f"marked {len(marks)} students, in {arguments.out}")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ifkit", description="The book's data, studies and notebooks."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser(
        "fetch",
        help="download the real data, and Inception's weights",
        description="Download into the folder IFKIT_DATA, else the user's cache.",
    )
    command.set_defaults(action=fetch)
    sets = ", ".join(DOWNLOADS)
    command.add_argument(
        "names", nargs="*", metavar="NAME", help=f"{sets}; all by default"
    )
    command.add_argument(
        "--small",
        action="store_true",
        help="only what the chapters' live cells need",
    )
    command.add_argument(
        "--mirror", metavar="URL", help="get each file as URL/NAME/FILE"
    )
    command.add_argument(
        "--originals",
        action="store_true",
        help="chest_xray at full size, in one download from its publisher (1.2 GB)",
    )

    command = commands.add_parser(
        "study",
        help="run a long experiment, or resume it",
        epilog="\n".join(f"{s.name:19}{s.summary}" for s in STUDIES.values()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.set_defaults(action=study)
    command.add_argument("name", metavar="NAME", help="one of the studies below")
    command.add_argument(
        "--out", type=Path, default=Path("results"), help="the record's folder"
    )
    command.add_argument("--jobs", type=int, default=1, help="runs at a time")
    command.add_argument(
        "--toy", action="store_true", help="a few seconds, on simulated data"
    )
    command.add_argument(
        "--full", action="store_true", help="at full size, for a cluster"
    )
    command.add_argument(
        "--cluster", metavar="ADDRESS", help="a Dask scheduler to run on"
    )
    command.add_argument("--fresh", action="store_true", help="set earlier rows aside")
    command.add_argument(
        "--publish", action="store_true", help="add to the book's record"
    )

    command = commands.add_parser(
        "notebooks", help="write the student's edition; never over a file"
    )
    command.set_defaults(action=notebooks)
    command.add_argument("folder", type=Path, metavar="DIR", help="where to write")
    command.add_argument(
        "--solutions", action="store_true", help="the teacher's edition"
    )
    command.add_argument(
        "--repository",
        metavar="URL",
        default="",
        help="the git address that a notebook opened alone installs ifkit from",
    )

    command = commands.add_parser(
        "mark",
        help="mark returned notebooks into one table",
        description="This runs the students' code, with all your rights.",
    )
    command.set_defaults(action=mark)
    command.add_argument(
        "folder", type=Path, metavar="DIR", help="holds a subfolder for each student"
    )
    command.add_argument(
        "--out", type=Path, default=Path("marks.csv"), help="the table to write"
    )
    command.add_argument(
        "--seconds", type=int, default=300, help="the time limit of one cell"
    )
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    parser = build_parser()
    arguments = parser.parse_args(argv)
    try:
        arguments.action(arguments)
    except (OSError, ValueError) as error:
        parser.exit(1, f"ifkit: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "\nifkit: stopped; the same command goes on from here\n")
