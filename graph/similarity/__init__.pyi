from .kernel import top_k as top_k
