"""Index pages in Chroma, and find the passages that answer a question.

    pip install ".[langchain]" langchain-chroma langchain-text-splitters
    python docs/examples/rag.py "When did the miller work?" https://example.com/mills

It needs no key or model: `HashedWords` stands in for your embedding model.
"""

import argparse
import math
import re
import zlib

from chromadb.config import Settings
from langchain_chroma import Chroma
from langchain_core.embeddings import Embeddings
from langchain_text_splitters import MarkdownTextSplitter

from adaptive_fetch_langchain import AdaptiveFetchLoader


class HashedWords(Embeddings):
    def embed_query(self, text):
        vector = [0.0] * 1024
        for word in set(re.findall(r"\w+", text.lower())):
            vector[zlib.crc32(word.encode()) % len(vector)] += 1
        length = math.hypot(*vector) or 1
        return [value / length for value in vector]

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]


def open_store(folder):
    return Chroma(
        collection_name="pages",
        embedding_function=HashedWords(),
        persist_directory=str(folder),
        client_settings=Settings(anonymized_telemetry=False, is_persistent=True),
    )


def index(store, urls, **options):
    """Add the pages, or replace them. Returns the results that were not ok."""
    loader = AdaptiveFetchLoader(urls, **options)
    splitter = MarkdownTextSplitter(chunk_size=500, chunk_overlap=0)
    for page in loader.lazy_load():
        chunks = splitter.split_documents([page])
        store.delete(where={"page_id": page.id})  # The page may have had more chunks last time.
        store.add_documents(chunks, ids=[f"{page.id}:{n}" for n in range(len(chunks))])
    return loader.failures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("question")
    parser.add_argument("urls", nargs="+")
    parser.add_argument("--store", default="chroma", help="the store's folder")
    parser.add_argument("--allow-host", action="append", default=[])
    arguments = parser.parse_args()
    store = open_store(arguments.store)
    index(store, arguments.urls, allow_hosts=arguments.allow_host)
    for chunk in store.similarity_search(arguments.question, k=2):
        print(f"{chunk.metadata['title']} ({chunk.metadata['source']})\n{chunk.page_content}\n")
