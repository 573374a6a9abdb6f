"""`load ratings`, and the files of pairs that go with it."""

import pytest
from simgraph.graph import DataError, EdgeKind, SettingsError
from simgraph.loaders import load_ratings
from simgraph.loaders.pairs import read_interactions, read_pairs, read_timed_pairs

RATED = EdgeKind("User", "RATED", "Movie")
HAS_GENRE = EdgeKind("Movie", "HAS_GENRE", "Genre")


def edges(store, kind=RATED):
    return store.read().edges(kind).sort("source", "target").rows()


def node(store, label, id):
    return store.read().nodes(label, ids=[id]).row(0, named=True)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("u\ti\t4\t100\n", {"rating": 4, "at": 100}),
        ("u::i::4.5::100\n", {"rating": 4.5, "at": 100}),
        ("u;i;-9,5\n", {"rating": -9.5}),
        ("u,i,964982703\n", {"at": 964982703}),
        ("user,item\nu,i\n", {}),
        ("Date,Stars,Book,Reader\n1970-01-02,0,i,u\n", {"rating": 0, "at": 86400}),
        ("who,what,points,seen on\nu,i,80,2 Jan 1970\n", {"rating": 80, "at": 86400}),
        ("user,item,session_id\nu,i,5\n", {}),
    ],
)
def test_anyones_table(text, values, store, write):
    load_ratings(store, write("r.txt", text))
    assert store.read().edges(RATED).rows(named=True) == [{"source": "u", "target": "i", **values}]


@pytest.mark.parametrize("order", [1, -1])
def test_a_re_rating_keeps_the_latest_in_one_file_or_two(order, store, write):
    rows = ["u,a,1,100\n", "u,a,5,200\n"][::order]
    assert "duplicate" in load_ratings(store, write("r.csv", "".join(rows))).notes[0]
    assert edges(store) == [("u", "a", 5, 200)]
    assert not load_ratings(store, write("r.csv", "u,a,1,100\n")).changed


def test_an_empty_rating_is_reported_and_a_word_is_refused(store, write):
    summary = load_ratings(store, write("r.csv", "user,item,rating\nu,a,\nu,b,2\n"))
    assert edges(store) == [("u", "b", 2)]
    assert "line 2: skipped, 'rating' is empty" in summary.notes[0]
    with pytest.raises(DataError, match="line 2: 'good'"):
        load_ratings(store, write("r.csv", "u,a,3\nu,b,good\n"))


def test_the_1m_layout(store, write, tmp_path):
    write("ratings.dat", "1::1::5::978300760\n")
    write("users.dat", "1::F::25::10::02460\n")
    movies = "1::Café: A Tale, The (1999)::Drama|Sci-Fi\n2::B (2000)::(no genres listed)\n"
    write("movies.dat", movies.encode("latin-1"))
    load_ratings(store, tmp_path)
    assert node(store, "Movie", "1") == {"id": "1", "name": "Café: A Tale, The (1999)", "year": 1999}
    user = {"id": "1", "name": "1", "gender": "F", "age": 25, "occupation": "10", "zip": "02460"}
    assert node(store, "User", "1") == user
    assert edges(store, HAS_GENRE) == [("1", "Drama"), ("1", "Sci-Fi")]


def test_tags_weigh_by_their_users_and_changed_genres_replace_the_old(store, write):
    path = write("ratings.csv", "userId,movieId,rating,timestamp\n1,1,4.0,9\n1,3,4.0,9\n")
    write("movies.csv", "movieId,title,genres\n1,A,Drama\n")
    write("tags.csv", "userId,movieId,tag,timestamp\n1,1,Fun,9\n1,1,fun,9\n2,1,fun,9\n")
    assert load_ratings(store, path).notes == ["Not in the table of movies, and loaded by id alone: 1 (3)."]
    assert edges(store, EdgeKind("Movie", "HAS_TAG", "Tag")) == [("1", "fun", 2)]
    write("movies.csv", "movieId,title,genres\n1,A,War\n")
    load_ratings(store, path)
    assert edges(store, HAS_GENRE) == [("1", "War")]
    assert store.read().nodes("Genre")["id"].to_list() == ["War"]


def test_other_files_beside_a_users_own_table_are_left_alone(store, write):
    write("movies.csv", "id,title\ni,Stranger\n")
    load_ratings(store, write("ratings.csv", "user,item\nu,i\n"))
    assert node(store, "Movie", "i")["name"] == "i"


def test_a_label_replaces_movie_in_the_graph_and_its_presets(cli, store, write):
    path = write("r.csv", "p,q,r,title,genre\nu,i,3,Emma,Novel\nv,i,4,,\n")
    cli("load", "ratings", path, "--label", "Book", "--map", "reader=p", "--map", "book=q")
    graph = store.read()
    assert node(store, "Book", "i") == {"id": "i", "name": "Emma"}
    assert edges(store, EdgeKind("Book", "HAS_GENRE", "Genre")) == [("i", "Novel")]
    assert set(graph.domain["presets"]) == set(graph.domain["default_preset"]) == {"Book", "User"}


def test_map_reaches_the_side_files(store, write):
    path, users = write("r.csv", "1,2\n"), write("u.csv", "years,key\n30,1\n")
    load_ratings(store, path, users=users, mapping={"users.id": "key", "age": "years"})
    assert node(store, "User", "1")["age"] == 30
    with pytest.raises(SettingsError, match="Give --users"):
        load_ratings(store, path, mapping={"age": "years"})


def test_a_folder_without_ratings_and_a_table_of_movies_are_refused(store, write, tmp_path):
    path = write("movies.csv", "movieId,title,genres\n1,A,War\n")
    with pytest.raises(DataError, match=r"has no u\.data"):
        load_ratings(store, tmp_path)
    with pytest.raises(DataError, match="no column for user"):
        load_ratings(store, path)


def test_pairs_keep_their_order_and_never_read_a_rating(write):
    path = write("p.txt", "2\t9\t?\t100\n1\t8\tx\t200\n2\t9\t\t300\n")
    assert read_pairs(path).rows() == [("2", "9"), ("1", "8"), ("2", "9")]
    assert read_timed_pairs(path).rows() == [("2", "9", 100), ("1", "8", 200), ("2", "9", 300)]
    assert read_pairs(write("p.csv", "item,user\ni,u\n")).rows() == [("u", "i")]
    assert read_pairs(write("p.csv", "b,a\n2,1\n")).rows() == [("1", "2")]
    assert read_pairs(write("p.csv", "item,similar\ni,j\n")).rows() == [("i", "j")]


def test_test_files_give_weights_and_times(write):
    path = write("t.csv", "date,project,donor,amount\n1970-01-02,p,d,$5\n")
    assert read_interactions(path).rows(named=True) == [
        {"source": "d", "target": "p", "weight": 5, "at": 86400}
    ]


def test_movielens_100k(data, store):
    summary = load_ratings(store, data / "ml-100k")
    assert summary.nodes == {"User": 943, "Movie": 1682, "Genre": 18}
    assert summary.edges[RATED] == 100_000
    assert node(store, "Movie", "543") == {"id": "543", "name": "Misérables, Les (1995)", "year": 1995}
    assert [genre for id, genre in edges(store, HAS_GENRE) if id == "1"] == [
        "Animation",
        "Children's",
        "Comedy",
    ]
    assert [node(store, "User", "1")[key] for key in ("age", "gender", "zip")] == [24, "M", "85711"]
    assert load_ratings(store, data / "ml-100k" / "u1.base", replace=True).edges[RATED] == 80_000


def test_todays_movielens(data, store):
    summary = load_ratings(store, data / "ml-latest-small")
    assert (summary.nodes["Movie"], summary.nodes["Genre"], summary.edges[RATED]) == (9742, 19, 100_836)
    assert not load_ratings(store, data / "ml-latest-small").changed
