from .donations import load_donations as load_donations
from .drafts import read_draft as read_draft
from .edges import load_edges as load_edges
from .nodes import load_nodes as load_nodes
from .pairs import read_pairs as read_pairs
from .ratings import load_ratings as load_ratings
from .subjects.load import load_subjects as load_subjects
