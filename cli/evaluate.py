from .evaluate_clusters import evaluate_clusters
from .evaluate_ranking import evaluate_ranking
from .evaluate_ratings import evaluate_ratings
from .evaluate_similarity import evaluate_similarity
from .options import new_app

app = new_app("Measure results against known answers.")
app.command("similarity")(evaluate_similarity)
app.command("clusters")(evaluate_clusters)
app.command("ratings")(evaluate_ratings)
app.command("ranking")(evaluate_ranking)
