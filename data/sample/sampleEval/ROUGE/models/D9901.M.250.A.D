Varn province's costliest disaster occurred when the Harrow Gap dam burst during a storm, killing 47 and causing 640 million crowns in damage.
Some 2,900 homes were destroyed or damaged, along with 11 bridges, 26 miles of road and much farmland.
The causes were long-term erosion inside the dam, an inoperable spillway gate, repairs postponed by Ossel Water & Power, and inadequate regulation.
The immediate response included a state of emergency, military rescue flights, public shelters and an order to boil water.
Army engineers erected five temporary bridges, the highway reopened in July, and water treatment resumed in September.
Long-term rebuilding rests on a 480 million crown fund, 60 percent of it national money, which provides grants for homeowners and no-interest loans for farms and businesses.
A 210 million crown settlement with the utility will go to victims and public works.
Planners are trying to reduce future risk.
Housing is now prohibited on the lowest land, Tolland Mill has been moved to a terrace 90 feet above the river, and Kelbridge is adding a levee and a floodable park.
The valley has solar-powered sirens, and a new authority can order unsafe reservoirs drained.
Red tape and rising construction costs held up the work, but by April 2032 eight bridges and 260 homes were finished, with housing promised for everyone by summer 2033.
Farmers want a new concrete dam for irrigation, which most survivors oppose, and the government has postponed that decision.
