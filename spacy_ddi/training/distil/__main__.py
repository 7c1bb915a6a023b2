from ..command import run
from .adapt import adapt
from .drugs import drugs
from .pool import pool
from .relations import pairs, student, teachers
from .views import views

run(pool, drugs, views, adapt, teachers, pairs, student)
